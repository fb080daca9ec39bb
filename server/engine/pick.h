/* What is under a pixel of a view. */
#pragma once

#include "engine/engine.h"
#include "engine/map/art_hit.h"

struct pick_request {
    struct view_request view;
    isobake_point screen; /* finite */
};

struct pick_result {
    struct view view;
    bool has_tile;
    isobake_tile tile;
    const struct draw_item *sprite; /* the topmost sprite on the pixel, or null */
    uint32_t *objects;              /* the ids of the shapes there, the topmost first */
    size_t object_count;
    struct art_hit art; /* the topmost of the map's own tiles on the pixel */
};

bool engine_pick(struct task *task, const struct pick_request *request, struct pick_result *result);
