/* Freeing something large takes milliseconds, which the frame thread does not have. */
#pragma once

#include "engine/jobs/thread_pool.h"

/* Calls `destroy` on one of the pool's threads, or at once if the pool is null or full. */
void deferred_free(struct thread_pool *pool, void (*destroy)(void *object), void *object);
