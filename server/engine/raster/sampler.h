/* Paints a map at every 2^shift-th pixel, for levels so coarse that painting them all would cost
 * thousands of bakes.
 *
 * Coverage is sampled at points, which commutes with painting: ground that is solid stays solid,
 * and what is hidden stays hidden. Colour comes from the art's local averages, so texture cannot
 * alias. */
#pragma once

#include "engine/map/draw_params.h"

/* The largest shift that still leaves 16 samples in a level's pixel and 4 in a tile. 0 where
 * sampling would save too little over painting every pixel. */
int sampler_shift(isobake_grid grid, int level);

/* Fills `samples` from a box of the world that is 2^shift times its size. */
void sampler_paint(const struct map *map, const struct draw_params *params, struct box box,
                   int shift, const struct image *samples);
