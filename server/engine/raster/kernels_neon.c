#include "engine/raster/kernels.h"

#if defined(__aarch64__)

#include <arm_neon.h>
#include <string.h>

/* A vector's 8 pixels, with each channel in a register of its own. */
typedef uint8x8x4_t planes;

enum { CHANNELS = 4, ALPHA = 3, HALF = VECTOR_PIXELS / 2 };

static inline planes load(const uint32_t *from) {
    return vld4_u8((const uint8_t *)from);
}

static inline void store(uint32_t *to, planes pixels) {
    vst4_u8((uint8_t *)to, pixels);
}

/* a * b / 255, rounded. */
static inline uint8x8_t scale(uint8x8_t a, uint8x8_t b) {
    uint16x8_t product = vmull_u8(a, b);
    return vraddhn_u16(product, vrshrq_n_u16(product, 8));
}

static inline planes source_over(planes source, planes under) {
    uint8x8_t clear = vmvn_u8(source.val[ALPHA]);
    for (int channel = 0; channel < CHANNELS; channel++)
        under.val[channel] = vadd_u8(source.val[channel], scale(under.val[channel], clear));
    return under;
}

static inline planes tinted(planes pixels, uint32_t tint) {
    uint8x8_t alpha = pixels.val[ALPHA];
    for (int channel = 0; channel < CHANNELS; channel++) {
        uint8x8_t value = pixels.val[channel];
        if (tint_has_color(tint))
            value = scale(vadd_u8(value, vmvn_u8(alpha)), alpha);
        pixels.val[channel] = scale(value, vdup_n_u8((uint8_t)(tint >> (8 * channel))));
    }
    return pixels;
}

/* 256 * a + (b - a) * weight: the steps wrap around, and the total fits. */
static inline uint8x8_t mix_bytes(uint8x8_t a, uint8x8_t b, uint16x8_t weight) {
    return vrshrn_n_u16(vmlaq_u16(vshll_n_u8(a, 8), vsubl_u8(b, a), weight), 8);
}

static void clear(uint32_t *target, uint64_t mask) {
    for (; mask; mask &= mask - 1)
        vst1q_u32_x2(target + vector_place(target_places, mask),
                     (uint32x4x2_t){{vdupq_n_u32(0), vdupq_n_u32(0)}});
}

static void copy(uint32_t *target, const uint32_t *source, const uint32_t *places, uint64_t mask) {
    for (; mask; mask &= mask - 1)
        vst1q_u32_x2(target + vector_place(target_places, mask),
                     vld1q_u32_x2(source + vector_place(places, mask)));
}

static void blend(uint32_t *target, const uint32_t *source, const uint32_t *places, uint64_t mask) {
    for (; mask; mask &= mask - 1) {
        uint32_t *out = target + vector_place(target_places, mask);
        store(out, source_over(load(source + vector_place(places, mask)), load(out)));
    }
}

static void blend_tinted(uint32_t *target, const uint32_t *source, const uint32_t *places,
                         uint64_t mask, uint32_t tint) {
    for (; mask; mask &= mask - 1) {
        uint32_t *out = target + vector_place(target_places, mask);
        store(out, source_over(tinted(load(source + vector_place(places, mask)), tint), load(out)));
    }
}

/* Four pixels. The top bit of each, spread over all of it, chooses. */
static inline uint32x4_t opaque_over(uint32x4_t source, uint32x4_t under) {
    return vbslq_u32(vcltzq_s32(vreinterpretq_s32_u32(source)), source, under);
}

ALWAYS_INLINE void merge_some(uint32_t *out, const uint32_t *const *sources, size_t count,
                              size_t pixel_count) {
    const uint32_t *from[MERGE_MOST]; /* a copy that no store can change */
    UNROLLED for (size_t i = 0; i < count; i++) from[i] = sources[i];
    UNROLLED for (size_t at = 0; at < pixel_count; at += HALF) {
        uint32x4_t pixels = vld1q_u32(from[0] + at);
        UNROLLED for (size_t i = 1; i < count; i++) pixels =
            opaque_over(vld1q_u32(from[i] + at), pixels);
        vst1q_u32(out + at, pixels);
    }
}

ALWAYS_INLINE void write_row(uint32_t *out, struct piece_pair pair, size_t at) {
    const uint32_t *rows[] = {pair.back + at, pair.front + at};
    if (pair.back == pair.front)
        merge_some(out, rows, 1, PIECE_W);
    else
        merge_some(out, rows, 2, PIECE_W);
}

static void write_pairs(uint32_t *target, const struct piece_pair pairs[2]) {
    struct piece_pair left = pairs[0], right = pairs[1];
    for (size_t at = 0; at < PIECE_PIXELS; at += PIECE_W, target += TARGET_STRIDE) {
        write_row(target, left, at);
        write_row(target + PIECE_W, right, at);
    }
}

static void merge(uint32_t *square, const uint32_t *const *pieces, size_t count) {
    if (count == 2)
        merge_some(square, pieces, 2, PIECE_PIXELS);
    else if (count == 1)
        merge_some(square, pieces, 1, PIECE_PIXELS);
    else if (count == 3)
        merge_some(square, pieces, 3, PIECE_PIXELS);
    else
        merge_some(square, pieces, MERGE_MOST, PIECE_PIXELS);
}

static void overlay(uint32_t *square, const uint32_t *piece, uint64_t hard, uint64_t blended) {
    for (; hard; hard &= hard - 1) {
        size_t at = piece_place(hard);
        merge_some(square + at, (const uint32_t *[]){square + at, piece + at}, 2, VECTOR_PIXELS);
    }
    for (; blended; blended &= blended - 1) {
        size_t at = piece_place(blended);
        store(square + at, source_over(load(piece + at), load(square + at)));
    }
}

static void overlay_tinted(uint32_t *square, const uint32_t *piece, uint64_t mask, uint32_t tint) {
    for (; mask; mask &= mask - 1) {
        size_t at = piece_place(mask);
        store(square + at, source_over(tinted(load(piece + at), tint), load(square + at)));
    }
}

static void fill_columns(uint32_t *target, const struct columns *columns, int32_t first,
                         int32_t end, uint32_t fill, uint32_t ends) {
    for (int x = 0; x < VECTOR_PIXELS; x += HALF) {
        int32x4_t top = vld1q_s32(columns->y0 + x);
        int32x4_t bottom = vsubq_s32(vld1q_s32(columns->y1 + x), vdupq_n_s32(1));
        for (int32_t y = first; y < end; y++) {
            uint32_t *out = target + (ptrdiff_t)y * TARGET_STRIDE + x;
            int32x4_t row = vdupq_n_s32(y);
            uint32x4_t inside = vandq_u32(vcgeq_s32(row, top), vcleq_s32(row, bottom));
            uint32x4_t at_end = vorrq_u32(vceqq_s32(row, top), vceqq_s32(row, bottom));
            uint32x4_t color = vbslq_u32(at_end, vdupq_n_u32(ends), vdupq_n_u32(fill));
            vst1q_u32(out, vbslq_u32(inside, color, vld1q_u32(out)));
        }
    }
}

static void over(uint32_t *out, const uint32_t *source, size_t count) {
    size_t i = 0;
    for (; i + VECTOR_PIXELS <= count; i += VECTOR_PIXELS)
        store(out + i, source_over(load(source + i), load(out + i)));
    scalar_kernels.over(out + i, source + i, count - i);
}

static void halve(uint32_t *out, const uint32_t *upper, const uint32_t *lower, size_t count) {
    size_t i = 0;
    for (; i + VECTOR_PIXELS <= count; i += VECTOR_PIXELS) {
        uint8x16x4_t above = vld4q_u8((const uint8_t *)(upper + 2 * i));
        uint8x16x4_t below = vld4q_u8((const uint8_t *)(lower + 2 * i));
        planes means;
        for (int channel = 0; channel < CHANNELS; channel++)
            means.val[channel] =
                vrshrn_n_u16(vpadalq_u8(vpaddlq_u8(above.val[channel]), below.val[channel]), 2);
        store(out + i, means);
    }
    scalar_kernels.halve(out + i, upper + 2 * i, lower + 2 * i, count - i);
}

static void mix(uint32_t *out, const uint32_t *a, const uint32_t *b, uint32_t weight,
                size_t count) {
    uint16x8_t weights = vdupq_n_u16((uint16_t)weight);
    size_t i = 0;
    for (; i + HALF <= count; i += HALF) {
        uint8x16_t from = vld1q_u8((const uint8_t *)(a + i)),
                   to = vld1q_u8((const uint8_t *)(b + i));
        vst1q_u8((uint8_t *)(out + i),
                 vcombine_u8(mix_bytes(vget_low_u8(from), vget_low_u8(to), weights),
                             mix_bytes(vget_high_u8(from), vget_high_u8(to), weights)));
    }
    scalar_kernels.mix(out + i, a + i, b + i, weight, count - i);
}

static void resample(uint32_t *out, const uint32_t *line, const uint32_t *positions, size_t count) {
    size_t i = 0;
    for (; i + 2 <= count; i += 2) {
        uint32_t first = positions[i], second = positions[i + 1];
        uint32x2x2_t sides =
            vzip_u32(vld1_u32(line + (first >> 8)), vld1_u32(line + (second >> 8)));
        uint16x8_t weights = vcombine_u16(vdup_n_u16(first & 0xff), vdup_n_u16(second & 0xff));
        vst1_u8((uint8_t *)(out + i), mix_bytes(vreinterpret_u8_u32(sides.val[0]),
                                                vreinterpret_u8_u32(sides.val[1]), weights));
    }
    scalar_kernels.resample(out + i, line, positions + i, count - i);
}

/* As for AVX2: two neighbours come from four pixels that lie together, by a table look-up. */
static void resample_lines(uint32_t *out, const uint32_t *lines, size_t line_count,
                           const uint32_t *positions, size_t count) {
    size_t i = 0;
    for (; i + 2 <= count; i += 2) {
        uint32_t first = positions[i], second = positions[i + 1];
        uint64_t step = (second >> 8) - (first >> 8);
        uint8x8_t left = vcreate_u8(0x0302010003020100 + step * 0x0404040400000000);
        uint8x8_t right = vadd_u8(left, vdup_n_u8(4));
        uint16x8_t weights = vcombine_u16(vdup_n_u16(first & 0xff), vdup_n_u16(second & 0xff));
        for (size_t y = 0; y < line_count; y++) {
            uint8x16_t four = vld1q_u8((const uint8_t *)(lines + y * LINE_STRIDE + (first >> 8)));
            vst1_u8((uint8_t *)(out + y * TARGET_STRIDE + i),
                    mix_bytes(vqtbl1_u8(four, left), vqtbl1_u8(four, right), weights));
        }
    }
    scalar_kernels.resample_lines(out + i, lines, line_count, positions + i, count - i);
}

static inline planes multiplied(planes pixels, uint32_t color) {
    for (int channel = 0; channel < CHANNELS; channel++)
        pixels.val[channel] =
            scale(pixels.val[channel], vdup_n_u8((uint8_t)(color >> (8 * channel))));
    return pixels;
}

static void multiply(uint32_t *out, const uint32_t *source, uint32_t color, size_t count) {
    size_t i = 0;
    for (; i + VECTOR_PIXELS <= count; i += VECTOR_PIXELS)
        store(out + i, multiplied(load(source + i), color));
    scalar_kernels.multiply(out + i, source + i, color, count - i);
}

/* A channel from 0 to 255 as a factor from 0 to 1, with 15 bits of fraction. */
static inline int16x8_t factors_of(uint8x8_t channel) {
    return vreinterpretq_s16_u16(vhaddq_u16(vshll_n_u8(channel, 8), vmovl_u8(channel)));
}

static inline uint8x8_t shaded(uint8x8_t channel, uint8x8_t upper, uint8x8_t lower,
                               int16_t weight) {
    int16x8_t from = factors_of(upper), rise = vsubq_s16(factors_of(lower), from);
    int16x8_t factors = vaddq_s16(from, vqrdmulhq_n_s16(rise, weight));
    return vqmovun_s16(vqrdmulhq_s16(vreinterpretq_s16_u16(vmovl_u8(channel)), factors));
}

/* It goes down each column of vectors, so the colours are unpacked once for all the rows. */
static void shade(uint32_t *target, const struct shaded_rows *rows, const struct old_pixels *old) {
    for (size_t y = 0; old->count && y < rows->h; y++)
        memcpy(old->out + y * old->stride, target + y * TARGET_STRIDE + old->first,
               old->count * sizeof *target);
    for (size_t i = 0; i < rows->w; i += VECTOR_PIXELS) {
        planes upper = load(rows->upper + i), lower = load(rows->lower + i);
        for (size_t y = 0; y < rows->h; y++) {
            planes pixels = load(rows->source + y * TARGET_STRIDE + i);
            UNROLLED
            for (int channel = 0; channel < CHANNELS; channel++)
                pixels.val[channel] = shaded(pixels.val[channel], upper.val[channel],
                                             lower.val[channel], (int16_t)(rows->weights[y] << 7));
            store(target + y * TARGET_STRIDE + i, pixels);
        }
    }
}

static void copy_multiplied(uint32_t *target, const uint32_t *source, const uint32_t *places,
                            uint64_t mask, uint32_t color) {
    for (; mask; mask &= mask - 1)
        store(target + vector_place(target_places, mask),
              multiplied(load(source + vector_place(places, mask)), color));
}

static void blend_multiplied(uint32_t *target, const uint32_t *source, const uint32_t *places,
                             uint64_t mask, uint32_t color) {
    for (; mask; mask &= mask - 1) {
        uint32_t *out = target + vector_place(target_places, mask);
        store(out,
              source_over(multiplied(load(source + vector_place(places, mask)), color), load(out)));
    }
}

/* It streams too: these processors notice a long run of stores, and stop caching it. */
static void copy_row(uint32_t *out, const uint32_t *source, size_t count) {
    memcpy(out, source, count * sizeof *out);
}

static void stream_fence(void) {
}

const struct kernels *simd_kernels(void) {
    static const struct kernels neon = {
        .name = "neon",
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
    return &neon;
}

#endif
