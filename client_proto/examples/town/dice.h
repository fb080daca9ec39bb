/* Random numbers that are the same in every run and on every machine. */
#pragma once

#include <stdint.h>

/* From 0 to `sides` - 1. */
static inline int roll(uint32_t *dice, int sides) {
    *dice = *dice * 1664525 + 1013904223;
    return (int)((*dice >> 16) % (uint32_t)sides);
}
