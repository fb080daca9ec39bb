/* The height and the tile at any place, as a pure function of the world's parameters.
 *
 * One fractal, at a warped place, says how far the land lies above the sea. A folded one carves
 * ridges into the high ground, and a third gives the moisture that forests need. A tile is whatever
 * lies at its top corner. Places are counted in half tiles, so that a tile's centre is one too. */
#pragma once

#include "engine/worldgen/noise.h"
#include "engine/worldgen/worldgen_params.h"

enum { HEIGHT_SHIFT = 4 }; /* heights here are in 16ths of a pixel, for smooth shading from afar */

struct generator {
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

void generator_init(struct generator *generator, const struct worldgen_params *params);

/* Leaves out the octaves that are too fine for samples this many half tiles apart. */
void generator_coarsen(struct generator *generator, int pitch);

enum { MAX_SAMPLES = 320 }; /* the most places in one call */

/* Places for generator_sample() to fill in. */
struct samples {
    size_t count;
    int64_t x[MAX_SAMPLES], y[MAX_SAMPLES];
    int32_t heights[MAX_SAMPLES];
    uint8_t tiles[MAX_SAMPLES];
};

void generator_sample(const struct generator *generator, struct samples *run);

/* Every tile that a sample can give. The list ends with 0. */
extern const uint8_t generator_tiles[];

/* The rest turn the fractals' values into ground. verdict.c applies them to intervals. */

/* The height for these values of the fractals. It never falls as `land` rises, and never rises as
 * `ridges` does. */
int32_t generator_height(const struct generator *generator, int32_t land, int32_t ridges);

/* Whether `ridges` affects that height. */
bool generator_has_ridges(const struct generator *generator, int32_t land);

/* The tile where `land` alone decides it, or else 0. Each tile has one unbroken range of values. */
uint8_t generator_plain_tile(const struct generator *generator, int32_t land);
