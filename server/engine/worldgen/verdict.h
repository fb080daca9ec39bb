/* A verdict is a proved bound on the heights and tiles of a region, found from one sample at its
 * centre and the noise's greatest slope. */
#pragma once

#include "engine/worldgen/generator.h"

/* Every place whose |dx| + |dy| from the centre is at most the radius, all in half tiles. On the
 * grid that is a diamond, and on the screen an upright rectangle. */
struct diamond {
    int64_t x, y, radius;
};

struct verdict {
    int32_t low, high; /* no height lies outside these */
    uint8_t tile;      /* the tile everywhere, or 0 if that was not proved */
};

/* With verdicts turned off, it says only that heights lie between 0 and the relief. */
struct verdict verdict_on(const struct generator *generator, struct diamond region);

/* The one tile of a region that was proved to be all the same and at height 0, or else 0. */
static inline uint8_t verdict_uniform_tile(struct verdict verdict) {
    return verdict.high == 0 ? verdict.tile : 0;
}
