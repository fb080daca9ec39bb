/* A bit for each pixel of an image, set unless the pixel is clear. Bits run from the lowest up, and
 * each row starts on a new byte. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static inline size_t ink_mask_bytes(int32_t w, int32_t h) {
    return ((size_t)w + 7) / 8 * (size_t)h;
}

/* `pixels` may be unaligned, and its rows are `stride` pixels apart. */
static inline void ink_mask_fill(uint8_t *mask, const void *pixels, int32_t w, int32_t h,
                                 size_t stride) {
    memset(mask, 0, ink_mask_bytes(w, h));
    for (int32_t y = 0; y < h; y++, mask += ink_mask_bytes(w, 1)) {
        const uint8_t *row = (const uint8_t *)pixels + (size_t)y * stride * 4;
        for (int32_t x = 0; x < w; x++) {
            uint32_t pixel;
            memcpy(&pixel, row + (size_t)x * 4, sizeof pixel);
            mask[x / 8] |= (uint8_t)((pixel != 0) << x % 8);
        }
    }
}

static inline bool ink_mask_has(const uint8_t *mask, int32_t w, int64_t x, int64_t y) {
    return mask[ink_mask_bytes(w, (int32_t)y) + (size_t)x / 8] >> x % 8 & 1;
}
