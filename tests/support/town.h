/* Seeded scenes of footprints, for the tests and benchmarks of the depth order. */
#pragma once

#include "support/random.h"

#include <isobake/depth.h>

struct plot {
    double x, y, w, d;
};

/* A dense town of disjoint footprints in no order: actors, tiles, buildings, walls with and without
 * thickness, and points, many of them touching. The caller frees it. */
struct plot *town_create(uint64_t seed, size_t count);

/* Replaces what the sorter holds, sorts, and returns the order. */
const uint32_t *sort_plots(isobake_sorter *sorter, const struct plot *plots, size_t count);
