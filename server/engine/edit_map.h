/* Changes a map's cells or heights: all of a request, or nothing.
 *
 * A few writes are made at once. More are made to a draft on a background thread, while frames show
 * the map as it was and other edits of it wait. */
#pragma once

#include "engine/read_map.h"

struct tile_write {
    int32_t x, y;
    uint32_t cell;
};

struct set_tiles_request {
    struct map_target target;
    struct layer_choice layer;
    const struct tile_write *writes;
    size_t count;
};

struct height_write {
    int32_t x, y; /* the tile whose top corner it is */
    int16_t pixels;
};

struct set_heights_request {
    struct map_target target;
    const struct height_write *writes;
    size_t count;
};

bool engine_set_tiles(struct task *task, const struct set_tiles_request *request,
                      int64_t *revision);
bool engine_set_heights(struct task *task, const struct set_heights_request *request,
                        int64_t *revision);
