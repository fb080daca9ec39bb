/* Changes a map's cells, heights or objects: all of a request, or nothing.
 *
 * A few writes are made at once. More are made to a draft on a background thread, while frames show
 * the map as it was and other edits of it wait. */
#pragma once

#include "engine/map/object_edit.h"
#include "engine/read_map.h"

enum { EDIT_MAX_CELLS = BUDGET(26) };

/* Fills a rectangle, or one cell if `w` and `h` are 0. */
struct tile_write {
    int32_t x, y;
    uint32_t cell;
    int32_t w, h;      /* the far corner is within GRID_LIMIT */
    struct text layer; /* if `bytes` is null, the request's layer */
};

struct set_tiles_request {
    struct map_target target;
    struct layer_choice layer;
    const struct tile_write *writes;
    size_t count;
    bool in_editor_cells; /* columns and rows, which on a staggered map are not the grid's */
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

/* Set either `writes` or `dropped_ids`. `count` is its length. */
struct edit_objects_request {
    struct map_target target;
    const struct object_write *writes;
    const uint32_t *dropped_ids;
    size_t count;
};

bool engine_edit_objects(struct task *task, const struct edit_objects_request *request,
                         int64_t *revision);
bool engine_set_tiles(struct task *task, const struct set_tiles_request *request,
                      int64_t *revision);
bool engine_set_heights(struct task *task, const struct set_heights_request *request,
                        int64_t *revision);
