/* A caller's view, applied to a map's grid just as the daemon applies it. */
#pragma once

#include "base/fault.h"
#include "geometry/sprite_place.h"

#include <isobake/client.h>

struct scene_view {
    double zoom;
    int level;
    int64_t left, top; /* of the screen, in world pixels times the zoom */
    int32_t w, h;      /* both 0 if it can see nothing */
    struct box world;  /* outside which nothing shows */
    int64_t time_ms;
};

/* Whether the daemon would take the view's zoom, size and time. Its defaults are filled in. */
bool scene_view_check(const isobake_view *view, struct fault *fault);

/* For a view that passed that check, with `margin` more pixels on each side. */
struct scene_view scene_view_of(const isobake_view *view, isobake_grid grid, int32_t margin);

/* A side of the viewport with its margins. They are equal, which keeps every chunk where it is. */
int32_t widened_side(int32_t side, int32_t margin);

/* The cx and cy of the chunks on its screen. */
struct box scene_view_chunks(const struct scene_view *view);

/* Whether any of a box of the world is on the screen. It is then at least a pixel large there. */
static inline bool scene_view_place(const struct scene_view *view, struct box world,
                                    isobake_area *target) {
    if (!box_meets(world, view->world))
        return false;
    struct box box =
        box_moved(view->zoom == 1 ? world : box_zoomed(world, view->zoom), -view->left, -view->top);
    *target = (isobake_area){(int32_t)box.x0, (int32_t)box.y0, (int32_t)(box.x1 - box.x0),
                             (int32_t)(box.y1 - box.y0)};
    return box_meets(box, (struct box){0, 0, view->w, view->h});
}
