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

/* The points of the world that an image samples. */
struct sample_grid {
    const struct image *samples;
    int64_t x, y; /* the first sample's place in the world */
    int shift;    /* the others are 2^shift pixels apart */
    uint32_t tint;
};

/* Clears `samples`, to show a box of the world that is 2^shift times its size. */
struct sample_grid sampler_begin(const struct image *samples, struct box box, int shift);

/* Draws art with its anchor at a place in the world. */
void sampler_draw(const struct sample_grid *grid, const struct art *art, int64_t at_x, int64_t at_y,
                  uint32_t opacity);

/* Fills `samples` from a box of the world that is 2^shift times its size. */
void sampler_paint(const struct map *map, const struct draw_params *params, struct box box,
                   int shift, const struct image *samples);
