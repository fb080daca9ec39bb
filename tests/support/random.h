#pragma once

#include "base/hash.h"

/* Start it with any seed. */
struct random {
    uint64_t state;
};

static inline uint64_t random_next(struct random *random) {
    return hash_mix(random->state += UINT64_C(0x9e3779b97f4a7c15));
}

/* From `low` to `high`, both included. */
static inline int random_int(struct random *random, int low, int high) {
    return (int)(low + (int64_t)(random_next(random) % (uint64_t)((int64_t)high - low + 1)));
}

static inline double random_double(struct random *random, double low, double high) {
    return low + (high - low) * (double)(random_next(random) >> 11) * 0x1p-53;
}
