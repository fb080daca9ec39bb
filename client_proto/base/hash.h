/* Hashing of integers. Long byte strings, and any that are stored, go through xxHash. */
#pragma once

#include <stdint.h>
#include <string.h>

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

/* Folds in a few bytes, for the library, which does not link xxHash. */
static inline uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    uint64_t word;
    size_t at = 0;
    for (; at + sizeof word <= size; at += sizeof word) {
        memcpy(&word, (const char *)bytes + at, sizeof word);
        hash = hash_with(hash, word);
    }
    for (word = 0; at < size; at++)
        word = word << 8 | ((const uint8_t *)bytes)[at];
    return size % sizeof word ? hash_with(hash, word) : hash;
}
