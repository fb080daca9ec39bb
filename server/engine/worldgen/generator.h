/* The height and the tile at any place, as a pure function of a recipe.
 *
 * One fractal, at a warped place, says how far the land lies above the sea. A folded one carves
 * ridges into the high ground, and a third waters the forests. A tile is whatever lies at its top
 * corner. Places are counted in half tiles, so that a tile's centre is one too. */
#pragma once

#include "engine/worldgen/noise.h"
#include "engine/worldgen/worldgen_params.h"

enum { HEIGHT_SHIFT = 4 }; /* heights here are in 16ths of a pixel, for smooth shading from afar */

struct terrain {
    struct fractal warp_x, warp_y, land, ridges, moisture;
    fractal_kernel *kernel;
    uint64_t seed;
    uint64_t origin_x, origin_y, step; /* a place in the noise is origin + step * half tiles */
    int64_t warp;                      /* how far each unit of a warp's fractal moves it */
    int32_t sea_level;                 /* as a value of `land` */
    int32_t relief;                    /* no height is above this, or below 0 */

    /* NOISE_BOUND and NOISE_SLOPE. They are kept here so that a test can understate them. */
    int32_t noise_bound, noise_slope;
    bool has_verdicts;
};

void terrain_init(struct terrain *terrain, const struct recipe *recipe);

/* Leaves out the octaves that are too fine for samples this many half tiles apart. */
void terrain_coarsen(struct terrain *terrain, int pitch);

enum { TERRAIN_RUN = 320 }; /* the most places in one call */

/* Places for terrain_sample() to fill in. */
struct run {
    size_t count;
    int64_t x[TERRAIN_RUN], y[TERRAIN_RUN];
    int32_t heights[TERRAIN_RUN];
    uint8_t tiles[TERRAIN_RUN];
};

void terrain_sample(const struct terrain *terrain, struct run *run);

/* Every tile that a sample can give, up to a 0. */
extern const uint8_t terrain_tiles[];

/* What follows is how the fractals' values become ground, which is all that a verdict needs. */

/* Never falls as `land` rises, and never rises as `ridges` does. */
int32_t terrain_height(const struct terrain *terrain, int32_t land, int32_t ridges);

/* Whether `ridges` has any say in that height. */
bool terrain_has_ridges(const struct terrain *terrain, int32_t land);

/* The tile where `land` alone decides it, or else 0. Each tile has one unbroken range of values. */
uint8_t terrain_plain_tile(const struct terrain *terrain, int32_t land);
