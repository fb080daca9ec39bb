/* A worker's part in making one picture. The worker reads and writes only this struct, never the
 * cache. */
#pragma once

#include "engine/cache/chunk_cache.h"
#include "engine/cache/dirty_cells.h"
#include "engine/jobs/thread_pool.h"

struct bake_work {
    struct map *map;
    struct draw_params params;
    struct encoding encoding;
    bool is_preview;
    struct dirty_cells dirty; /* what is left to paint */
    struct blob *source;      /* pixels to encode, or an earlier picture to copy; or null */
    struct blob *target;      /* null for an encoded picture */

    bool succeeded;
    unsigned slices;
    uint64_t paint_ns;
    uint8_t *encoded;
    size_t encoded_size;
    struct fault fault;
};

/* Does one slice of the work, about as long as two full-size bakes. True if more remains. */
bool bake_work_run(struct bake_work *work, struct worker *worker);
