/* Hashing of integers. Byte strings go through xxHash. */
#pragma once

#include <stdint.h>

/* A permutation in which every input bit affects every output bit (SplitMix64's constants). */
static inline uint64_t hash_mix(uint64_t value) {
    value = (value ^ value >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    value = (value ^ value >> 27) * UINT64_C(0x94d049bb133111eb);
    return value ^ value >> 31;
}

/* Folds one more value into a hash. The order matters. */
static inline uint64_t hash_with(uint64_t hash, uint64_t value) {
    return hash_mix(hash * UINT64_C(0x9e3779b97f4a7c15) + value + 1);
}
