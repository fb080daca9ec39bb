/* Plain pixels: premultiplied, with the bytes R, G, B, A, in rows from the top. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a pixel's alpha is its top byte");

#define PIXEL_WHITE 0xffffffffu

enum { IMAGE_MAX_SIDE = 32768, IMAGE_MAX_PIXELS = 1 << 27 };

/* A view: it does not say who owns the pixels. */
struct image {
    uint32_t *pixels;
    int32_t w, h;
    size_t stride; /* pixels from one row to the next */
};

/* Transparent pixels on the heap, for image_finish() to free. */
bool image_init(struct image *image, int32_t w, int32_t h);
void image_finish(struct image *image);

static inline uint32_t *image_row(const struct image *image, int64_t y) {
    return image->pixels + (size_t)y * image->stride;
}

static inline struct image image_crop(const struct image *image, int32_t x, int32_t y, int32_t w,
                                      int32_t h) {
    return (struct image){image_row(image, y) + x, w, h, image->stride};
}

/* Each channel times factor / 255, rounded to the nearest. Every kernel matches this exactly. */
static inline uint32_t pixel_scale(uint32_t pixel, uint32_t factor) {
    uint32_t even = (pixel & 0x00ff00ff) * factor + 0x00800080;
    uint32_t odd = (pixel >> 8 & 0x00ff00ff) * factor + 0x00800080;
    even = (even + (even >> 8 & 0x00ff00ff)) >> 8 & 0x00ff00ff;
    odd = (odd + (odd >> 8 & 0x00ff00ff)) & 0xff00ff00;
    return even | odd;
}

static inline uint32_t pixel_over(uint32_t source, uint32_t under) {
    return source + pixel_scale(under, 255 - (source >> 24));
}

static inline uint32_t pixel_premultiply(uint32_t straight) {
    return pixel_scale(straight | 0xff000000u, straight >> 24);
}

/* Whether a premultiplied tint changes colours, and not only the opacity. */
static inline bool tint_has_color(uint32_t tint) {
    return tint != (tint >> 24) * 0x01010101u;
}

/* Multiplies a pixel by a tint, channel by channel. Tiled colours a pixel as if it lay on white and
 * then cuts it out again, which lightens a translucent one, and maps are made to look right that
 * way. */
static inline uint32_t pixel_tint(uint32_t pixel, uint32_t tint) {
    uint32_t alpha = pixel >> 24, result = 0;
    if (tint_has_color(tint))
        pixel = pixel_scale(pixel + (255 - alpha) * 0x01010101u, alpha);
    for (int shift = 0; shift < 32; shift += 8)
        result |= pixel_scale(pixel >> shift & 0xff, tint >> shift & 0xff) << shift;
    return result;
}
