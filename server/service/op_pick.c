/* What is under a pixel of a view. */
#include "service/operations.h"

#include "map/map_terrain.h"
#include "service/view.h"

#include <isobake/hit.h>

/* The world point that the view shows at a pixel. False if it shows nothing at all. */
static bool find_world_point(const struct view *view, isobake_point screen, isobake_point *world) {
    if (!view->viewport.w)
        return false;
    isobake_camera camera = isobake_camera_make(view->map->plan->grid, view->w, view->h);
    isobake_camera_zoom_at(&camera, (isobake_point){0, 0}, view->viewport.zoom);
    isobake_camera_center_on_world(&camera, view->centre);
    *world = isobake_pixel_to_world(&camera, screen);
    return true;
}

static bool find_tile(const struct view *view, isobake_point world, isobake_tile *tile) {
    if (view->map->plan->has_palette && !layer_set_has(&view->outlook.layers, 0))
        return false;
    isobake_terrain terrain = map_terrain(view->map);
    return isobake_hit_world(&terrain, world, tile);
}

bool op_pick(struct call *call) {
    const struct served_map *served = call_map(call);
    struct view view;
    isobake_point screen, world;
    if (!served || !view_from_request(call->request, served, &view, &call->fault) ||
        !wire_as_finite(wire_find(call->request, "x"), "x", &screen.x, &call->fault) ||
        !wire_as_finite(wire_find(call->request, "y"), "y", &screen.y, &call->fault))
        return false;
    isobake_tile tile;
    wire_put_int(&call->reply, "revision", view.revision);
    if (find_world_point(&view, screen, &world) && find_tile(&view, world, &tile))
        wire_put_pair(&call->reply, "tile", tile.x, tile.y);
    else
        wire_put_nil(&call->reply, "tile");
    wire_put_nil(&call->reply, "sprite");
    return true;
}
