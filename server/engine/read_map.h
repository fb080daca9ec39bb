/* Reads a rectangle of a map's cells or heights. */
#pragma once

#include "engine/engine.h"
#include "util/budget.h"

enum { READ_MAX_VALUES = BUDGET(22), READ_GENERATED_MAX_SIDE = 4096 };

/* A tile layer: the one with that index, else the first of that name. A zeroed choice means the
 * map's first tile layer. */
struct layer_choice {
    struct text name;
    bool has_index;
    size_t index;
};

struct read_map_request {
    struct text map;
    bool heights; /* of corners, in place of a layer's cells */
    struct layer_choice layer;
    struct box box;       /* of the grid: not empty, and within GRID_LIMIT */
    bool in_editor_cells; /* the box is of the editor's columns and rows instead */
};

struct read_map_result {
    int64_t revision;
    size_t count;
    uint32_t *cells; /* row by row; only one of the two is set */
    int16_t *heights;
};

/* A large read ends on a background thread, so that a step ON_SAME_THREAD may take long too. */
bool engine_read_map(struct task *task, const struct read_map_request *request,
                     struct read_map_result *result);

bool find_tile_layer(const struct map_def *def, struct layer_choice choice, size_t *layer,
                     struct fault *fault);
