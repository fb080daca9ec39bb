/* Memory that is handed out piece by piece and given back all at once. */
#pragma once

#include <stddef.h>

/* Zero is an empty one. */
struct arena {
    struct arena_block *blocks; /* the newest and largest first */
    size_t capacity;            /* of all of them, in bytes */
};

/* Uninitialised, and aligned for any type. Null without memory. */
void *arena_allocate(struct arena *arena, size_t size);

/* Ends every allocation. The largest block stays, so a steady use soon allocates nothing. */
void arena_reset(struct arena *arena);
void arena_finish(struct arena *arena);
