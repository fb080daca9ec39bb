/* A caller's view, applied to a map's grid just as the daemon applies it. */
#pragma once

#include "base/fault.h"
#include "geometry/lighting.h"
#include "geometry/sprite_place.h"

#include <isobake/client.h>

struct scene_view {
    double zoom;
    int level;
    int64_t left, top; /* of the screen, in world pixels times the zoom */
    int32_t w, h;      /* both 0 if it can see nothing */
    struct box world;  /* the part of the world that can show */
    int64_t time_ms;
};

/* Whether the daemon would accept the view's zoom, size and time. Its defaults must be filled
 * in. */
bool scene_view_check(const isobake_view *view, struct fault *fault);

/* For a view that passed that check, with `margin` more pixels on each side. */
struct scene_view scene_view_of(const isobake_view *view, isobake_grid grid, int32_t margin);

/* A side of the viewport with its margins. Both margins are equal, so the centre and the chunks do
 * not shift. */
int32_t widened_side(int32_t side, int32_t margin);

/* The cx and cy of the chunks on its screen. */
struct box scene_view_chunks(const struct scene_view *view);

/* The part of the world that those chunks cover. */
struct box scene_view_chunk_box(const struct scene_view *view);

/* zoomed_edge(), for a place near the view. */
static inline int64_t scene_view_edge(int64_t world, double zoom) {
    return whole_below((double)world * zoom + 0.5);
}

/* box_meets(), for boxes that are not empty. */
static inline bool box_overlaps(struct box a, struct box b) {
    return a.x1 > b.x0 && a.x0 < b.x1 && a.y1 > b.y0 && a.y0 < b.y1;
}

/* Whether any of a box of the world is on the screen. `*target` is its place there, at least a
 * pixel each way. */
static inline __attribute__((always_inline)) bool
scene_view_place(const struct scene_view *view, struct box world, isobake_area *target) {
    struct box box = world;
    if (!box_overlaps(world, view->world))
        return false;
    if (view->zoom != 1) {
        box.x0 = scene_view_edge(world.x0, view->zoom);
        box.y0 = scene_view_edge(world.y0, view->zoom);
        box.x1 = max64(scene_view_edge(world.x1, view->zoom), box.x0 + 1);
        box.y1 = max64(scene_view_edge(world.y1, view->zoom), box.y0 + 1);
    }
    box = box_moved(box, -view->left, -view->top);
    *target = (isobake_area){(int32_t)box.x0, (int32_t)box.y0, (int32_t)(box.x1 - box.x0),
                             (int32_t)(box.y1 - box.y0)};
    return box.x1 > 0 && box.y1 > 0 && box.x0 < view->w && box.y0 < view->h && view->w &&
           !box_is_empty(world);
}
