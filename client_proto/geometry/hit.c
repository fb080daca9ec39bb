#include <isobake/hit.h>

#include "geometry/terrain_internal.h"
#include "geometry/zoom.h"

/* Whole numbers throughout, so that a pixel whose centre lies on an edge has one owner. */
static bool hit_flat(const isobake_terrain *terrain, int64_t x, int64_t y, isobake_tile *tile) {
    int64_t tw = terrain->source.grid.tile_w, th = terrain->source.grid.tile_h;
    int64_t down = (2 * y + 1) * tw, across = (2 * x + 1) * th;
    int64_t tile_x = floor_div(down + across, 2 * tw * th);
    int64_t tile_y = floor_div(down - across, 2 * tw * th);
    if (!terrain_ground(terrain, tile_x, tile_y).tile)
        return false;
    *tile = (isobake_tile){(int32_t)tile_x, (int32_t)tile_y};
    return true;
}

static bool stripe_holds(struct stripe stripe, int64_t row) {
    return row >= stripe.y0 && row < stripe.y1;
}

/* Undoes the painter's order. Height never moves anything sideways, so each row of tiles on the
 * screen has one tile in the pixel's column, and the nearest that covers the pixel was painted
 * last. The walls of pits lie under all of those, with the furthest on top. */
static bool hit_relief(const isobake_terrain *terrain, int64_t x, int64_t y, isobake_tile *tile) {
    isobake_grid grid = terrain->source.grid;
    int64_t half_w = grid.tile_w / 2, half_h = grid.tile_h / 2, strip = floor_div(x, half_w);
    int64_t nearest = floor_div(y + terrain->source.highest, half_h);
    int64_t furthest = floor_div(y + terrain->source.lowest, half_h) - 1;
    bool on_wall = false;
    for (int64_t sum = nearest; sum >= furthest; sum--) {
        int64_t difference = strip + ((strip ^ sum) & 1);
        int64_t tile_x = (sum + difference) / 2, tile_y = (sum - difference) / 2;
        isobake_ground ground = terrain_ground(terrain, tile_x, tile_y);
        if (!ground.tile)
            continue;
        isobake_tile here = {(int32_t)tile_x, (int32_t)tile_y};
        struct ground_column column =
            ground_column(grid, terrain_facet(terrain, here), ground.elevation,
                          (int32_t)(x - (difference - 1) * half_w));
        bool on_side = stripe_holds(column.side, y - sum * half_h);
        if (stripe_holds(column.top, y - sum * half_h) || (on_side && ground.elevation > 0)) {
            *tile = here;
            return true;
        }
        if (on_side) {
            *tile = here;
            on_wall = true;
        }
    }
    return on_wall;
}

static bool is_within_reach(isobake_point world) {
    return fabs(world.x) < (double)WORLD_REACH && fabs(world.y) < (double)WORLD_REACH;
}

bool isobake_hit_world(const isobake_terrain *terrain, isobake_point world, isobake_tile *tile) {
    if (!is_within_reach(world))
        return false;
    int64_t x = (int64_t)floor(world.x), y = (int64_t)floor(world.y);
    bool flat = !terrain->source.lowest && !terrain->source.highest;
    return flat ? hit_flat(terrain, x, y, tile) : hit_relief(terrain, x, y, tile);
}

isobake_point isobake_pixel_to_world(const isobake_camera *camera, isobake_point screen) {
    isobake_point plain = isobake_screen_to_world(camera, screen);
    if (!is_within_reach(plain))
        return plain;
    isobake_point center = isobake_camera_center(camera);
    isobake_rect viewport = isobake_camera_viewport(camera);
    double zoom = isobake_camera_zoom(camera);
    return (isobake_point){
        world_shown_at(viewport_origin(center.x, zoom, viewport.w) + floor(screen.x), zoom),
        world_shown_at(viewport_origin(center.y, zoom, viewport.h) + floor(screen.y), zoom)};
}

bool isobake_hit_screen(const isobake_terrain *terrain, const isobake_camera *camera,
                        isobake_point screen, isobake_tile *tile) {
    return isobake_hit_world(terrain, isobake_pixel_to_world(camera, screen), tile);
}

bool isobake_point_in_tile(isobake_grid grid, isobake_point world, isobake_tile tile,
                           double elevation) {
    isobake_point position = isobake_world_to_grid(grid, world, elevation);
    return floor(position.x) == tile.x && floor(position.y) == tile.y;
}

/* Whether the edge passes to the right of the point. It is measured from its upper end, so that
 * two polygons which share it round alike. */
static bool passes_right(isobake_point a, isobake_point b, isobake_point point) {
    isobake_point upper = a.y < b.y ? a : b, lower = a.y < b.y ? b : a;
    return upper.y <= point.y && point.y < lower.y &&
           (point.x - upper.x) * (lower.y - upper.y) < (lower.x - upper.x) * (point.y - upper.y);
}

bool isobake_point_in_polygon(isobake_point point, const isobake_point *corners, size_t count) {
    bool inside = false;
    for (size_t i = 0; i < count; i++) {
        if (!point_is_finite(corners[i]))
            return false;
        inside ^= passes_right(corners[i ? i - 1 : count - 1], corners[i], point);
    }
    return inside;
}
