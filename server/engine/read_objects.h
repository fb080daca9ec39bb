/* Finds a map's objects by layer, class, name or place. */
#pragma once

#include "engine/engine.h"
#include "engine/map/object_write.h"

/* A text whose `bytes` is null matches anything. */
struct find_objects_request {
    struct text map;
    struct text layer; /* or a group */
    struct text class_name, name;
    bool has_area;
    isobake_rect area;         /* of the grid */
    bool area_in_editor_cells; /* it is of the editor's columns and rows instead */
};

struct find_objects_result {
    int64_t revision;
    const struct map *map;
    struct layer_object *objects; /* in the file's order */
    size_t count;
};

/* With many objects it ends on a background thread, so that a step ON_SAME_THREAD may take long. */
bool engine_find_objects(struct task *task, const struct find_objects_request *request,
                         struct find_objects_result *result);

/* The cell that a tile object stands on. For another, the one at the middle of its frame
 * (map/shape.h), or at its position if it has no frame. */
isobake_tile object_cell(const struct map_def *def, const struct map_object *object,
                         const struct grid_shape *placed, bool in_editor_cells);
