/* The colours that light and fog give to things that stand on the map. */
#pragma once

#include "geometry/light_patch.h"

enum { LIGHT_COLORS_AT_ONCE = 256 };

struct placed_lights {
    const struct light_patch *patches;
    size_t count;
    uint32_t ambient;
    const isobake_fog *fog; /* or null */
    isobake_point origin;   /* near the view, since distances are floats */
};

/* Gives an opaque colour for each of up to LIGHT_COLORS_AT_ONCE footprints, which may lie anywhere.
 */
void light_colors(const struct placed_lights *lights, const isobake_footprint *footprints,
                  size_t count, uint32_t *colors);
