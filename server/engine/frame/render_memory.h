/* State that one client's render keeps to speed up the next. No pixel depends on it. A render takes
 * it from its session while it runs, so a second one at the same time starts from nothing. */
#pragma once

#include "engine/raster/backing_store.h"
#include "engine/raster/damage.h"

/* Zero it to start. */
struct render_memory {
    struct light_map light;
    struct picture_history history;
    struct backing_store store;
    struct box seen; /* the world pixels that it showed */
};

static inline void render_memory_finish(struct render_memory *memory) {
    light_map_finish(&memory->light);
    picture_history_finish(&memory->history);
    backing_store_finish(&memory->store);
}
