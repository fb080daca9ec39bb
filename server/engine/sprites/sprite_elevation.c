#include "engine/sprites/sprite_elevation.h"

#include <math.h>

/* Keeps a corner off the tiles that the footprint only touches. */
static const double INSET = 1.0 / 1024;

static double elevation_at(const isobake_terrain *terrain, const struct sprite *sprite,
                           double along_x, double along_y) {
    isobake_point at = {sprite->x + along_x * sprite->w, sprite->y + along_y * sprite->d};
    isobake_surface surface;
    return isobake_terrain_surface(terrain, at, &surface) == ISOBAKE_OK ? surface.elevation : 0;
}

int32_t sprite_elevation(const isobake_terrain *terrain, const struct sprite *sprite) {
    if (!terrain->source.lowest && !terrain->source.highest)
        return 0;
    double elevation = elevation_at(terrain, sprite, 0.5, 0.5);
    for (int corner = 0; corner < 4 && (sprite->w > 1 || sprite->d > 1); corner++)
        elevation = fmax(elevation, elevation_at(terrain, sprite, corner & 1 ? 1 - INSET : INSET,
                                                 corner & 2 ? 1 - INSET : INSET));
    return (int32_t)clamp64((int64_t)floor(elevation + 0.5), min64(terrain->source.lowest, 0),
                            max64(terrain->source.highest, 0));
}

struct box sprite_search_box(const isobake_terrain *terrain, struct box box) {
    return (struct box){box.x0, box.y0 + min64(terrain->source.lowest, 0), box.x1,
                        box.y1 + max64(terrain->source.highest, 0)};
}
