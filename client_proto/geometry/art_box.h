/* The box by which a picture is sorted. The daemon and the client both use it, so that they agree.
 */
#pragma once

#include <isobake/footprint.h>

#include <math.h>

/* `top` is the world's y of the art's highest ink, in any frame of its animation. The box is as
 * tall as the art rises above the footprint's back corner. A rise of up to a quarter of a tile's
 * height, such as an outline or tufts of grass, counts as none, so that floors stay flat. */
static inline isobake_box box_of_art(isobake_grid grid, isobake_footprint footprint, double base,
                                     int64_t top) {
    double rise = floor((footprint.x + footprint.y) * grid.tile_h / 2 - base + 0.5) - (double)top;
    return (isobake_box){footprint, base, 4 * rise > grid.tile_h ? rise : 0};
}
