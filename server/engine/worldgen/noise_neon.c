#include "engine/worldgen/noise.h"

#if defined(__aarch64__)

#include <arm_neon.h>

enum { LANES = 4 };

/* One coordinate of four places. */
struct lane_coordinates {
    uint32x4_t cell, fraction;
};

static inline struct lane_coordinates load_axis(const uint64_t *places) {
    uint32x4x2_t halves = vld2q_u32((const uint32_t *)places);
    return (struct lane_coordinates){halves.val[1], halves.val[0]};
}

/* The same on an octave's lattice, with 15 bits of fraction. */
static inline struct lane_coordinates on_lattice(struct lane_coordinates axis, int doublings,
                                                 uint32_t offset) {
    int32x4_t up = vdupq_n_s32(doublings), down = vdupq_n_s32(doublings - 32);
    uint32x4_t cell = vorrq_u32(vshlq_u32(axis.cell, up), vshlq_u32(axis.fraction, down));
    uint32x4_t fraction = vsraq_n_u32(vdupq_n_u32(offset), vshlq_u32(axis.fraction, up), 17);
    return (struct lane_coordinates){vsraq_n_u32(cell, fraction, 15),
                                     vandq_u32(fraction, vdupq_n_u32(0x7fff))};
}

/* `offset` holds pairs of 16 bits, x and y. */
static inline int32x4_t corner(uint32x4_t column, uint32x4_t row, uint32x4_t offset) {
    uint32x4_t bits = veorq_u32(column, row);
    bits = vmulq_n_u32(veorq_u32(bits, vshrq_n_u32(bits, 15)), NOISE_STIR);
    /* The table is looked up by bytes, and a gradient has four. */
    uint32x4_t bytes = vmlaq_n_u32(vdupq_n_u32(0x03020100), vshrq_n_u32(bits, 29), 0x04040404);
    int16x8_t gradients = vreinterpretq_s16_u8(
        vqtbl2q_u8(vld1q_u8_x2((const uint8_t *)noise_gradients), vreinterpretq_u8_u32(bytes)));
    int16x8_t offsets = vreinterpretq_s16_u32(offset);
    return vshrq_n_s32(vpaddq_s32(vmull_s16(vget_low_s16(gradients), vget_low_s16(offsets)),
                                  vmull_high_s16(gradients, offsets)),
                       15);
}

static inline int32x4_t fade(uint32x4_t t) {
    uint32x4_t square = vshrq_n_u32(vmulq_u32(t, t), 14);
    return vreinterpretq_s32_u32(
        vshrq_n_u32(vmulq_u32(square, vsubq_u32(vdupq_n_u32(3 * NOISE_ONE), t)), 16));
}

static inline int32x4_t blend(int32x4_t from, int32x4_t to, int32x4_t share) {
    return vsraq_n_s32(from, vmulq_s32(vsubq_s32(to, from), share), NOISE_SHIFT);
}

static inline int32x4_t noise(const struct octave *octave, struct lane_coordinates x,
                              struct lane_coordinates y) {
    x = on_lattice(x, octave->doublings, octave->offset_x);
    y = on_lattice(y, octave->doublings, octave->offset_y);
    uint32x4_t left = vmlaq_n_u32(vdupq_n_u32(octave->seed), x.cell, NOISE_STIR_X);
    uint32x4_t top = vmulq_n_u32(y.cell, NOISE_STIR_Y);
    uint32x4_t right = vaddq_u32(left, vdupq_n_u32(NOISE_STIR_X));
    uint32x4_t bottom = vaddq_u32(top, vdupq_n_u32(NOISE_STIR_Y));

    /* Setting a fraction's sign bit takes a whole cell from it. */
    uint32x4_t upper = vsliq_n_u32(x.fraction, y.fraction, 16), next = vdupq_n_u32(0x8000);
    uint32x4_t lower = vorrq_u32(upper, vdupq_n_u32(0x80000000));
    int32x4_t across = fade(x.fraction);
    return blend(
        blend(corner(left, top, upper), corner(right, top, vorrq_u32(upper, next)), across),
        blend(corner(left, bottom, lower), corner(right, bottom, vorrq_u32(lower, next)), across),
        fade(y.fraction));
}

static void fractal_neon(const struct fractal *fractal, const uint64_t *x, const uint64_t *y,
                         int32_t *values, size_t count) {
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        struct lane_coordinates xs = load_axis(x + i), ys = load_axis(y + i);
        int32x4_t sum = vdupq_n_s32(fractal->rest);
        for (int k = 0; k < fractal->count; k++) {
            const struct octave *octave = &fractal->octaves[k];
            int32x4_t value = noise(octave, xs, ys);
            sum = vmlaq_n_s32(sum, fractal->folded ? vabsq_s32(value) : value, octave->weight);
        }
        vst1q_s32(values + i, vshrq_n_s32(sum, FRACTAL_SHIFT));
    }
    fractal_scalar(fractal, x + i, y + i, values + i, count - i);
}

fractal_kernel *fractal_simd(void) {
    return fractal_neon;
}

#endif
