#include <isobake/footprint.h>

#include "geometry/terrain_internal.h"

bool isobake_footprint_is_valid(isobake_footprint footprint) {
    return position_is_on_grid((isobake_point){footprint.x, footprint.y}) && footprint.w >= 0 &&
           footprint.d >= 0 && footprint.x + footprint.w <= GRID_LIMIT + 1 &&
           footprint.y + footprint.d <= GRID_LIMIT + 1;
}

isobake_status isobake_footprint_tiles(isobake_footprint footprint, isobake_tile *first,
                                       isobake_tile *last) {
    if (!isobake_footprint_is_valid(footprint))
        return ISOBAKE_BAD_REQUEST;
    *first = (isobake_tile){(int32_t)floor(footprint.x), (int32_t)floor(footprint.y)};
    *last = (isobake_tile){(int32_t)fmax(ceil(footprint.x + footprint.w) - 1, first->x),
                           (int32_t)fmax(ceil(footprint.y + footprint.d) - 1, first->y)};
    return ISOBAKE_OK;
}

bool isobake_footprints_collide(isobake_footprint a, isobake_footprint b) {
    return a.x < b.x + b.w && b.x < a.x + a.w && a.y < b.y + b.d && b.y < a.y + a.d &&
           isobake_footprint_is_valid(a) && isobake_footprint_is_valid(b);
}

/* Within a tile the surface is straight along both axes, so the extremes of the part that the
 * footprint covers lie at that part's corners. */
static void survey_tile(const isobake_terrain *terrain, isobake_footprint footprint,
                        isobake_tile tile, isobake_site *site) {
    isobake_ground ground = terrain_ground(terrain, tile.x, tile.y);
    struct facet facet = terrain_facet(terrain, tile);
    const double xs[] = {fmax(footprint.x - tile.x, 0),
                         fmin(footprint.x + footprint.w - tile.x, 1)};
    const double ys[] = {fmax(footprint.y - tile.y, 0),
                         fmin(footprint.y + footprint.d - tile.y, 1)};
    for (int i = 0; i < 4; i++) {
        double height = facet_height(facet, (isobake_point){xs[i % 2], ys[i / 2]});
        site->lowest = fmin(site->lowest, height + ground.elevation);
        site->highest = fmax(site->highest, height + ground.elevation);
    }
    site->open = site->open && ground.cost;
}

isobake_status isobake_footprint_site(const isobake_terrain *terrain, isobake_footprint footprint,
                                      isobake_site *site) {
    isobake_tile first, last;
    if (isobake_footprint_tiles(footprint, &first, &last) != ISOBAKE_OK)
        return ISOBAKE_BAD_REQUEST;
    if (((int64_t)last.x - first.x + 1) * ((int64_t)last.y - first.y + 1) > ISOBAKE_MAX_SITE_TILES)
        return ISOBAKE_TOO_LARGE;
    *site = (isobake_site){.lowest = INFINITY, .highest = -INFINITY, .open = true};
    for (int32_t y = first.y; y <= last.y; y++)
        for (int32_t x = first.x; x <= last.x; x++)
            survey_tile(terrain, footprint, (isobake_tile){x, y}, site);
    site->level = site->lowest == site->highest;
    return ISOBAKE_OK;
}

static bool is_box(isobake_box box) {
    return isobake_footprint_is_valid(box.footprint) && box.height >= 0 &&
           isfinite(box.base + box.height);
}

isobake_status isobake_box_silhouette(isobake_grid grid, isobake_box box, isobake_point world[6]) {
    if (!is_box(box))
        return ISOBAKE_BAD_REQUEST;
    isobake_point back = {box.footprint.x, box.footprint.y};
    isobake_point front = {back.x + box.footprint.w, back.y + box.footprint.d};
    isobake_point right = {front.x, back.y}, left = {back.x, front.y};
    double roof = box.base + box.height;
    world[0] = isobake_grid_to_world(grid, back, roof);
    world[1] = isobake_grid_to_world(grid, right, roof);
    world[2] = isobake_grid_to_world(grid, right, box.base);
    world[3] = isobake_grid_to_world(grid, front, box.base);
    world[4] = isobake_grid_to_world(grid, left, box.base);
    world[5] = isobake_grid_to_world(grid, left, roof);
    return ISOBAKE_OK;
}

isobake_status isobake_box_screen_silhouette(const isobake_camera *camera, isobake_box box,
                                             isobake_point screen[6]) {
    isobake_status status = isobake_box_silhouette(isobake_camera_grid(camera), box, screen);
    for (int i = 0; status == ISOBAKE_OK && i < 6; i++)
        screen[i] = isobake_world_to_screen(camera, screen[i]);
    return status;
}

isobake_status isobake_box_screen_bounds(const isobake_camera *camera, isobake_box box,
                                         isobake_rect *screen) {
    isobake_point outline[6];
    isobake_status status = isobake_box_screen_silhouette(camera, box, outline);
    if (status == ISOBAKE_OK)
        *screen = (isobake_rect){outline[5].x, outline[0].y, outline[1].x - outline[5].x,
                                 outline[3].y - outline[0].y};
    return status;
}

isobake_status isobake_box_label(isobake_box box, isobake_pin *pin) {
    if (!is_box(box))
        return ISOBAKE_BAD_REQUEST;
    isobake_footprint under = box.footprint;
    *pin = (isobake_pin){{under.x + under.w / 2, under.y + under.d / 2}, box.base + box.height};
    return ISOBAKE_OK;
}

isobake_status isobake_pin_sight(const isobake_camera *camera, isobake_pin pin, double margin,
                                 isobake_sighting *sighting) {
    isobake_point screen = isobake_grid_to_screen(camera, pin.position, pin.elevation);
    if (!point_is_finite(screen) || !isfinite(margin))
        return ISOBAKE_BAD_REQUEST;
    isobake_rect viewport = isobake_camera_viewport(camera);
    *sighting = (isobake_sighting){
        .screen = screen,
        .pan = viewport.w > 0 ? fmin(fmax(2 * screen.x / viewport.w - 1, -1), 1) : 0,
        .in_view = screen.x >= -margin && screen.x < viewport.w + margin && screen.y >= -margin &&
                   screen.y < viewport.h + margin};
    return ISOBAKE_OK;
}

bool isobake_wall_is_edge_on(isobake_grid grid, isobake_point from, isobake_point to) {
    isobake_point run = {to.x - from.x, to.y - from.y};
    return fabs(isobake_grid_to_world(grid, run, 0).x) < 1;
}
