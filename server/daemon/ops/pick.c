/* What is under a pixel of a view. */
#include "daemon/ops/operations.h"

#include "daemon/rpc/cast_reply.h"
#include "engine/map/map_terrain.h"

#include <isobake/hit.h>

#include <math.h>

/* The world point that the view shows at a pixel. False if it shows nothing at all. */
static bool find_world_point(const struct view *view, isobake_point screen, isobake_point *world) {
    if (!view->viewport.w)
        return false;
    isobake_camera camera = isobake_camera_make(view->map->def->grid, view->w, view->h);
    isobake_camera_zoom_at(&camera, (isobake_point){0, 0}, view->viewport.zoom);
    isobake_camera_center_on_world(&camera, view->centre);
    *world = isobake_pixel_to_world(&camera, screen);
    return true;
}

static bool find_tile(const struct view *view, isobake_point world, isobake_tile *tile) {
    if (view->map->def->has_palette && !layer_set_has(&view->params.layers, 0))
        return false;
    isobake_terrain terrain = map_terrain(view->map);
    return isobake_hit_world(&terrain, world, tile);
}

struct picking {
    struct map *map;
    int64_t x, y;
    struct draw_list list;
    struct draw_list baked; /* the scenery at that pixel, where the view has it in its chunks */
};

static void finish_picking(struct call *call) {
    struct picking *picking = call->state;
    draw_list_finish(&picking->list);
    draw_list_finish(&picking->baked);
    map_unref(picking->map);
}

static bool write_sprite(struct call *call) {
    struct picking *picking = call->state;
    draw_list_sort(&picking->list);
    draw_list_sort(&picking->baked);
    const struct draw_item *hit = draw_list_pick(&picking->list, picking->x, picking->y);
    cast_write_pick(&call->reply, picking->map->def,
                    hit ? hit : draw_list_pick(&picking->baked, 0, 0));
    return true;
}

/* The view whose only pixel is this one. */
static struct view narrowed(struct view view, int64_t x, int64_t y) {
    view.viewport.left += x;
    view.viewport.top += y;
    view.viewport.w = view.viewport.h = view.viewport.w > 0;
    return view;
}

/* It lists the whole view, as `render` does, since the order of two sprites can hang on a third. */
static bool pick_sprite(struct call *call, const struct map_entry *entry, struct view view,
                        isobake_point screen) {
    if ((!sprite_set_count(entry->sprites) && !entry->sorted_layers.layer_count) ||
        fabs(screen.x) > INT32_MAX || fabs(screen.y) > INT32_MAX) {
        cast_write_pick(&call->reply, view.map->def, NULL);
        return true;
    }
    struct picking *picking = call_make_state(call, sizeof *picking, finish_picking);
    if (!picking)
        return false;
    int64_t x = (int64_t)floor(screen.x), y = (int64_t)floor(screen.y);
    bool on_screen = box_contains((struct box){0, 0, view.w, view.h}, x, y);
    struct view pixel = narrowed(view, x, y), whole = on_screen ? view : pixel;
    *picking = (struct picking){map_ref(view.map), on_screen ? x : 0, .y = on_screen ? y : 0};
    if (!cast_list_scenery(&picking->list, entry, &whole, &call->fault) ||
        !cast_list_sprites(&picking->list, entry, &whole, &call->fault) ||
        (picking->list.baked && !cast_list_scenery(&picking->baked, entry, &pixel, &call->fault)))
        return false;
    return picking->list.count + picking->baked.count <= CAST_AT_ONCE
               ? write_sprite(call)
               : call_job(call, write_sprite, NULL);
}

bool op_pick(struct call *call) {
    const struct map_entry *entry = call_map(call);
    struct view view;
    isobake_point screen, world;
    if (!entry || !view_from_request(call->request, entry, &view, &call->fault) ||
        !wire_as_finite(wire_find(call->request, "x"), "x", &screen.x, &call->fault) ||
        !wire_as_finite(wire_find(call->request, "y"), "y", &screen.y, &call->fault))
        return false;
    isobake_tile tile;
    wire_put_int(&call->reply, "revision", view.revision);
    if (find_world_point(&view, screen, &world) && find_tile(&view, world, &tile))
        wire_put_pair(&call->reply, "tile", tile.x, tile.y);
    else
        wire_put_nil(&call->reply, "tile");
    return pick_sprite(call, entry, view, screen);
}
