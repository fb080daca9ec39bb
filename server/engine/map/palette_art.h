/* How a palette tile is drawn: an outlined diamond, with shaded sides where it is raised and shaded
 * far walls where it is sunken. Everything is given column by column, as stripes of one colour. */
#pragma once

#include "engine/map/tileset.h"
#include "geometry/facet.h"

struct palette_colors {
    uint32_t top, outline;
    uint32_t sides[2]; /* in the left and the right half of the tile */
};

/* Scales an opaque colour by light / 256. */
static inline uint32_t color_lit(uint32_t color, int64_t light) {
    uint32_t red = (uint32_t)min64((color & 0xff) * light >> 8, 255);
    uint32_t green = (uint32_t)min64((color >> 8 & 0xff) * light >> 8, 255);
    uint32_t blue = (uint32_t)min64((color >> 16 & 0xff) * light >> 8, 255);
    return 0xff000000u | blue << 16 | green << 8 | red;
}

/* The light that a slope gains, times the tile's height. Each rise is over two tiles. */
static inline int64_t slope_light(int64_t rise_x, int64_t rise_y) {
    enum { LIGHT_PER_X_RISE = 110, LIGHT_PER_Y_RISE = 35 };
    return rise_x * LIGHT_PER_X_RISE - rise_y * LIGHT_PER_Y_RISE;
}

static inline uint32_t color_on_slope(uint32_t color, int64_t gain) {
    enum { DARKEST_SLOPE = 120, FULL_LIGHT = 256, BRIGHTEST_SLOPE = 330 };
    return color_lit(color, clamp64(FULL_LIGHT + gain, DARKEST_SLOPE, BRIGHTEST_SLOPE));
}

/* Light comes from the left. Level ground has exactly the tile's colour. */
struct palette_colors palette_colors(isobake_grid grid, const struct tile *tile,
                                     struct facet facet);

/* The tile's art on level ground. Null without memory. */
struct tile_animation *palette_art_create(isobake_grid grid, const struct tile *tile);

/* Both work on any slope, and measure from the anchor. The extent may be larger than the ink. */
struct extent palette_art_extent(isobake_grid grid, const struct tile *tile, struct facet facet);
bool palette_art_has_ink_in(isobake_grid grid, const struct tile *tile, struct facet facet,
                            struct box box);
