#include "geometry/sprite_place.h"

#include "base/color.h"
#include "geometry/terrain_internal.h"

/* Keeps a corner off the tiles that the footprint only touches. */
static const double INSET = 1.0 / 1024;

/* Light comes from the left, as it does for the ground. */
static const uint32_t LIT_SIDE = 0xffc8c8c8, DARK_SIDE = 0xff989898;

static double elevation_at(const isobake_terrain *terrain, isobake_footprint footprint,
                           double along_x, double along_y) {
    isobake_point at = {footprint.x + along_x * footprint.w, footprint.y + along_y * footprint.d};
    isobake_surface surface;
    return isobake_terrain_surface(terrain, at, &surface) == ISOBAKE_OK ? surface.elevation : 0;
}

int32_t footprint_elevation(const isobake_terrain *terrain, isobake_footprint footprint) {
    if (!terrain->source.lowest && !terrain->source.highest)
        return 0;
    double elevation = elevation_at(terrain, footprint, 0.5, 0.5);
    for (int corner = 0; corner < 4 && (footprint.w > 1 || footprint.d > 1); corner++)
        elevation = fmax(elevation, elevation_at(terrain, footprint, corner & 1 ? 1 - INSET : INSET,
                                                 corner & 2 ? 1 - INSET : INSET));
    return (int32_t)clamp64(nearest_pixel(elevation), min64(terrain->source.lowest, 0),
                            max64(terrain->source.highest, 0));
}

/* Its sides are rounded apart from its place, so that it keeps its shape as it moves. */
struct box cuboid_place(isobake_grid grid, isobake_footprint footprint, int64_t z, int32_t height,
                        struct cuboid *cuboid) {
    double half_w = grid.tile_w / 2.0, half_h = grid.tile_h / 2.0;
    *cuboid = (struct cuboid){(int32_t)nearest_pixel(footprint.w * half_w),
                              (int32_t)nearest_pixel(footprint.w * half_h),
                              (int32_t)nearest_pixel(footprint.d * half_w),
                              (int32_t)nearest_pixel(footprint.d * half_h), height};
    return box_moved(cuboid_box(*cuboid),
                     nearest_pixel((footprint.x - footprint.y) * half_w) - cuboid->y_across,
                     nearest_pixel((footprint.x + footprint.y) * half_h) - height - z);
}

static struct corner corner_at(struct cuboid cuboid, struct box to, int64_t x, int64_t y) {
    struct box from = cuboid_box(cuboid);
    return (struct corner){to.x0 + (2 * x * (to.x1 - to.x0) + from.x1) / (2 * from.x1),
                           to.y0 + (2 * y * (to.y1 - to.y0) + from.y1) / (2 * from.y1)};
}

void cuboid_faces(struct cuboid cuboid, struct box box, uint32_t color,
                  struct face faces[CUBOID_FACES]) {
    int64_t w = cuboid.x_across + cuboid.y_across, deep = cuboid.x_down + cuboid.y_down;
    struct corner back = corner_at(cuboid, box, cuboid.y_across, 0);
    struct corner right = corner_at(cuboid, box, w, cuboid.x_down);
    struct corner front = corner_at(cuboid, box, cuboid.x_across, deep);
    struct corner left = corner_at(cuboid, box, 0, cuboid.y_down);
    struct corner left_foot = corner_at(cuboid, box, 0, cuboid.y_down + cuboid.height);
    struct corner front_foot = corner_at(cuboid, box, cuboid.x_across, deep + cuboid.height);
    struct corner right_foot = corner_at(cuboid, box, w, cuboid.x_down + cuboid.height);
    faces[0] = (struct face){color, {left, back, right, front}};
    faces[1] = (struct face){color_multiply(color, LIT_SIDE), {left, front, front_foot, left_foot}};
    faces[2] =
        (struct face){color_multiply(color, DARK_SIDE), {front, right, right_foot, front_foot}};
}
