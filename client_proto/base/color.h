/* Colours as the bytes R, G, B, A, from the lowest up. */
#pragma once

#include "base/fault.h"
#include "base/text.h"

#include <stdint.h>

#define COLOR_WHITE 0xffffffffu

/* "#rrggbb" or "#rrggbbaa". The result is not premultiplied. */
bool color_parse(struct text text, uint32_t *color);

/* The same for a member of a public struct. `*color` keeps its value if the string is null. */
bool color_read(const char *string, const char *name, uint32_t *color, struct fault *fault);

/* a * b / 255, rounded to the nearest. */
static inline uint32_t channel_multiply(uint32_t a, uint32_t b) {
    uint32_t product = a * b + 128;
    return (product + (product >> 8)) >> 8;
}

/* Channel by channel, as a GPU applies a vertex's colour. */
static inline uint32_t color_multiply(uint32_t a, uint32_t b) {
    uint32_t result = 0;
    for (int shift = 0; shift < 32; shift += 8)
        result |= channel_multiply(a >> shift & 0xff, b >> shift & 0xff) << shift;
    return result;
}

static inline uint32_t color_premultiply(uint32_t straight) {
    return color_multiply(straight, (straight >> 24) * 0x010101u | 0xff000000u);
}
