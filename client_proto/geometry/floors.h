/* The floors of a tile, and the steps between floors that a walker can take. */
#pragma once

#include "geometry/terrain_internal.h"

/* The greatest steps up and down that a walker can take, and its height, in world pixels. */
struct walker {
    int64_t max_step, max_drop, headroom;
};

/* A floor, and the room above it. */
struct stance {
    int64_t low, high; /* they differ on a ramp */
    int64_t ceiling;
    uint16_t cost; /* 0 also where the walker cannot stand upright */
};

/* Fills in the tile's floors from the lowest up, and returns how many there are. */
size_t terrain_stances(const isobake_terrain *terrain, const struct walker *walker, int64_t x,
                       int64_t y, struct stance stances[ISOBAKE_MAX_FLOORS]);

static inline int32_t stance_elevation(struct stance stance) {
    return (int32_t)((stance.low + stance.high) / 2);
}

/* Whether the step is allowed. The walker crosses between the tiles at the higher of the two
 * floors, and must fit under both ceilings there. So it never drops through the deck of a
 * bridge. */
static inline bool walker_can_step(const struct walker *walker, struct stance from,
                                   struct stance to) {
    return to.cost && to.low - from.high <= walker->max_step &&
           from.low - to.high <= walker->max_drop &&
           max64(from.low, to.low) + walker->headroom <= min64(from.ceiling, to.ceiling);
}

/* The index of the floor that is nearest to height `z`. `count` is at least 1. */
size_t stance_nearest(const struct stance *stances, size_t count, int64_t z);
