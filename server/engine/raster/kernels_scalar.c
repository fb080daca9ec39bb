#include "engine/raster/kernels.h"

#include "base/color.h"

#include <string.h>

enum { VECTOR_BYTES = VECTOR_PIXELS * sizeof(uint32_t) };

#define ROW(y)                                                                                     \
    (y) * TARGET_STRIDE, (y)*TARGET_STRIDE + 8, (y)*TARGET_STRIDE + 16, (y)*TARGET_STRIDE + 24,    \
        (y)*TARGET_STRIDE + 32, (y)*TARGET_STRIDE + 40, (y)*TARGET_STRIDE + 48,                    \
        (y)*TARGET_STRIDE + 56

const uint32_t target_places[64] = {ROW(0), ROW(1), ROW(2), ROW(3), ROW(4), ROW(5), ROW(6), ROW(7)};

static void over(uint32_t *out, const uint32_t *source, size_t count) {
    for (size_t i = 0; i < count; i++)
        out[i] = pixel_over(source[i], out[i]);
}

static void clear(uint32_t *target, uint64_t mask) {
    for (; mask; mask &= mask - 1)
        memset(target + vector_place(target_places, mask), 0, VECTOR_BYTES);
}

static void copy(uint32_t *target, const uint32_t *source, const uint32_t *places, uint64_t mask) {
    for (; mask; mask &= mask - 1)
        memcpy(target + vector_place(target_places, mask), source + vector_place(places, mask),
               VECTOR_BYTES);
}

static void blend(uint32_t *target, const uint32_t *source, const uint32_t *places, uint64_t mask) {
    for (; mask; mask &= mask - 1)
        over(target + vector_place(target_places, mask), source + vector_place(places, mask),
             VECTOR_PIXELS);
}

static void over_tinted(uint32_t *out, const uint32_t *in, uint32_t tint) {
    for (int i = 0; i < VECTOR_PIXELS; i++)
        out[i] = pixel_over(pixel_tint(in[i], tint), out[i]);
}

static void blend_tinted(uint32_t *target, const uint32_t *source, const uint32_t *places,
                         uint64_t mask, uint32_t tint) {
    for (; mask; mask &= mask - 1)
        over_tinted(target + vector_place(target_places, mask), source + vector_place(places, mask),
                    tint);
}

static inline void opaque_over(uint32_t *restrict out, const uint32_t *restrict in, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint32_t kept = (in[i] >> 31) - 1;
        out[i] = (in[i] & ~kept) | (out[i] & kept);
    }
}

static void write_pairs(uint32_t *target, const struct piece_pair pairs[2]) {
    for (size_t at = 0; at < PIECE_PIXELS; at += PIECE_W, target += TARGET_STRIDE) {
        for (size_t i = 0; i < 2; i++) {
            memcpy(target + i * PIECE_W, pairs[i].back + at, PIECE_W * sizeof *target);
            opaque_over(target + i * PIECE_W, pairs[i].front + at, PIECE_W);
        }
    }
}

static void merge(uint32_t *square, const uint32_t *const *pieces, size_t count) {
    memcpy(square, pieces[0], PIECE_PIXELS * sizeof *square);
    for (size_t i = 1; i < count; i++)
        opaque_over(square, pieces[i], PIECE_PIXELS);
}

static void overlay(uint32_t *square, const uint32_t *piece, uint64_t hard, uint64_t blended) {
    for (uint64_t mask = hard | blended; mask; mask &= mask - 1)
        over(square + piece_place(mask), piece + piece_place(mask), VECTOR_PIXELS);
}

static void overlay_tinted(uint32_t *square, const uint32_t *piece, uint64_t mask, uint32_t tint) {
    for (; mask; mask &= mask - 1)
        over_tinted(square + piece_place(mask), piece + piece_place(mask), tint);
}

static void fill_columns(uint32_t *target, const struct columns *columns, int32_t first,
                         int32_t end, uint32_t fill, uint32_t ends) {
    for (int32_t y = first; y < end; y++)
        for (int x = 0; x < VECTOR_PIXELS; x++)
            if (y >= columns->y0[x] && y < columns->y1[x])
                target[y * TARGET_STRIDE + x] =
                    y == columns->y0[x] || y == columns->y1[x] - 1 ? ends : fill;
}

/* These two work on a pixel's even and odd channels apart, with 16 bits of room for each. */
#define EVEN(pixel) ((pixel)&0x00ff00ff)
#define ODD(pixel) ((pixel) >> 8 & 0x00ff00ff)

static void halve(uint32_t *out, const uint32_t *upper, const uint32_t *lower, size_t count) {
    for (size_t i = 0; i < count; i++, upper += 2, lower += 2) {
        uint32_t even = EVEN(upper[0]) + EVEN(upper[1]) + EVEN(lower[0]) + EVEN(lower[1]);
        uint32_t odd = ODD(upper[0]) + ODD(upper[1]) + ODD(lower[0]) + ODD(lower[1]);
        out[i] = EVEN((even + 0x00020002) >> 2) | EVEN((odd + 0x00020002) >> 2) << 8;
    }
}

static uint32_t mix_pixels(uint32_t a, uint32_t b, uint32_t weight) {
    uint32_t even = EVEN(a) * (256 - weight) + EVEN(b) * weight + 0x00800080;
    uint32_t odd = ODD(a) * (256 - weight) + ODD(b) * weight + 0x00800080;
    return ODD(even) | ODD(odd) << 8;
}

static void mix(uint32_t *out, const uint32_t *a, const uint32_t *b, uint32_t weight,
                size_t count) {
    for (size_t i = 0; i < count; i++)
        out[i] = mix_pixels(a[i], b[i], weight);
}

static void resample(uint32_t *out, const uint32_t *line, const uint32_t *positions, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const uint32_t *pair = line + (positions[i] >> 8);
        out[i] = mix_pixels(pair[0], pair[1], positions[i] & 0xff);
    }
}

static void resample_lines(uint32_t *out, const uint32_t *lines, size_t line_count,
                           const uint32_t *positions, size_t count) {
    for (size_t y = 0; y < line_count; y++)
        resample(out + y * TARGET_STRIDE, lines + y * LINE_STRIDE, positions, count);
}

static void multiply(uint32_t *out, const uint32_t *source, uint32_t color, size_t count) {
    for (size_t i = 0; i < count; i++)
        out[i] = color_multiply(source[i], color);
}

/* A channel from 0 to 255 as a factor from 0 to 1, with 15 bits of fraction. */
static int32_t factor_of(uint32_t color, int shift) {
    return (int32_t)(color >> shift & 0xff) * 257 / 2;
}

static int32_t times_factor(int32_t value, int32_t factor) {
    return (value * factor + (1 << 14)) >> 15;
}

static uint32_t shade_pixel(uint32_t pixel, uint32_t a, uint32_t b, uint8_t weight) {
    uint32_t result = 0;
    for (int shift = 0; shift < 32; shift += 8) {
        int32_t from = factor_of(a, shift), rise = factor_of(b, shift) - from;
        int32_t factor = from + times_factor(rise, weight << 7);
        result |= (uint32_t)times_factor((int32_t)(pixel >> shift & 0xff), factor) << shift;
    }
    return result;
}

static void shade(uint32_t *target, const struct shaded_rows *rows, const struct old_pixels *old) {
    for (size_t y = 0; y < rows->h; y++, target += TARGET_STRIDE) {
        const uint32_t *source = rows->source + y * TARGET_STRIDE;
        if (old->count)
            memcpy(old->out + y * old->stride, target + old->first, old->count * sizeof *target);
        for (size_t i = 0; i < rows->w; i++)
            target[i] = shade_pixel(source[i], rows->upper[i], rows->lower[i], rows->weights[y]);
    }
}

static void copy_multiplied(uint32_t *target, const uint32_t *source, const uint32_t *places,
                            uint64_t mask, uint32_t color) {
    for (; mask; mask &= mask - 1)
        multiply(target + vector_place(target_places, mask), source + vector_place(places, mask),
                 color, VECTOR_PIXELS);
}

static void blend_multiplied(uint32_t *target, const uint32_t *source, const uint32_t *places,
                             uint64_t mask, uint32_t color) {
    for (; mask; mask &= mask - 1) {
        uint32_t vector[VECTOR_PIXELS];
        multiply(vector, source + vector_place(places, mask), color, VECTOR_PIXELS);
        over(target + vector_place(target_places, mask), vector, VECTOR_PIXELS);
    }
}

static void copy_row(uint32_t *out, const uint32_t *source, size_t count) {
    memcpy(out, source, count * sizeof *out);
}

static void stream_fence(void) {
}

const struct kernels scalar_kernels = {
    .name = "scalar",
    .clear = clear,
    .copy = copy,
    .blend = blend,
    .stencil = blend,
    .blend_tinted = blend_tinted,
    .write_pairs = write_pairs,
    .stream_pairs = write_pairs,
    .merge = merge,
    .overlay = overlay,
    .overlay_tinted = overlay_tinted,
    .fill_columns = fill_columns,
    .over = over,
    .halve = halve,
    .mix = mix,
    .resample = resample,
    .resample_lines = resample_lines,
    .multiply = multiply,
    .shade = shade,
    .copy_multiplied = copy_multiplied,
    .blend_multiplied = blend_multiplied,
    .copy_row = copy_row,
    .stream = copy_row,
    .stream_fence = stream_fence,
};
