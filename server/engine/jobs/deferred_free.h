/* Freeing something large takes milliseconds, which the frame thread does not have. */
#pragma once

#include "engine/jobs/thread_pool.h"

enum { DEFERRED_FREE_BYTES = 2 << 20 };

/* The pool to give the calls below for a thing of this size: null unless it is large. */
static inline struct thread_pool *pool_if_large(struct thread_pool *pool, size_t bytes) {
    return bytes >= DEFERRED_FREE_BYTES ? pool : NULL;
}

/* Calls `destroy` on one of the pool's threads, or at once if the pool is null or full. */
void deferred_free(struct thread_pool *pool, void (*destroy)(void *object), void *object);

/* The same for a struct that is a member of something else. Its contents are moved out, and
 * `*value` is zeroed. */
void deferred_finish(struct thread_pool *pool, void (*finish)(void *value), void *value,
                     size_t size);
