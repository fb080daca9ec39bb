#include "engine/worldgen/noise.h"

#include "base/hash.h"

#include <stdlib.h>

/* About the mean magnitude of an octave. Only the appearance of a coarse level depends on it. */
enum { MEAN_MAGNITUDE = NOISE_ONE / 5 };

/* Turned away from the axes, along which the lattice would show. Each is a little under 1 long. */
const int16_t noise_gradients[8][2] = {{15136, 6269},  {6269, 15136},   {-6269, 15136},
                                       {-15136, 6269}, {-15136, -6269}, {-6269, -15136},
                                       {6269, -15136}, {15136, -6269}};

struct fractal fractal_make(uint64_t seed, int doublings, int count, double roughness,
                            bool folded) {
    struct fractal fractal = {.count = count, .folded = folded};
    double total = 0, share = 1;
    for (int i = 0; i < count; i++)
        total = total * roughness + 1;
    for (int i = 0; i < count; i++) {
        uint64_t bits = hash_with(seed, (uint64_t)i);
        fractal.octaves[i] =
            (struct octave){(uint32_t)bits, bits >> 32 & 0x7fff, bits >> 49,
                            (int32_t)(FRACTAL_WEIGHT * share / total), doublings + i};
        share *= roughness;
    }
    return fractal;
}

void fractal_coarsen(struct fractal *fractal, int most_doublings) {
    while (fractal->count > 1 && fractal->octaves[fractal->count - 1].doublings > most_doublings) {
        fractal->count--;
        if (fractal->folded)
            fractal->rest += fractal->octaves[fractal->count].weight * MEAN_MAGNITUDE;
    }
}

/* Smoothstep, from a fraction of 15 bits to one of 14. */
static int32_t fade(int32_t t) {
    return (t * t >> 14) * (int64_t)(3 * NOISE_ONE - t) >> 16;
}

static int32_t blend(int32_t from, int32_t to, int32_t share) {
    return (from * (NOISE_ONE - share) + to * share) >> NOISE_SHIFT;
}

static int32_t corner(uint32_t column, uint32_t row, int32_t dx, int32_t dy) {
    uint32_t bits = column ^ row;
    const int16_t *gradient = noise_gradients[(bits ^ bits >> 15) * NOISE_STIR >> 29];
    return (gradient[0] * dx + gradient[1] * dy) >> 15;
}

int32_t noise_at(const struct octave *octave, uint64_t x, uint64_t y) {
    x = (x << octave->doublings >> 17) + octave->offset_x;
    y = (y << octave->doublings >> 17) + octave->offset_y;
    uint32_t left = (uint32_t)(x >> 15) * NOISE_STIR_X + octave->seed, right = left + NOISE_STIR_X;
    uint32_t top = (uint32_t)(y >> 15) * NOISE_STIR_Y, bottom = top + NOISE_STIR_Y;
    int32_t x0 = x & 0x7fff, x1 = x0 - 0x8000, y0 = y & 0x7fff, y1 = y0 - 0x8000;
    return blend(blend(corner(left, top, x0, y0), corner(right, top, x1, y0), fade(x0)),
                 blend(corner(left, bottom, x0, y1), corner(right, bottom, x1, y1), fade(x0)),
                 fade(y0));
}

void fractal_scalar(const struct fractal *fractal, const uint64_t *x, const uint64_t *y,
                    int32_t *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        int32_t sum = fractal->rest;
        for (int k = 0; k < fractal->count; k++) {
            int32_t value = noise_at(&fractal->octaves[k], x[i], y[i]);
            sum += (fractal->folded ? abs(value) : value) * fractal->octaves[k].weight;
        }
        values[i] = sum >> FRACTAL_SHIFT;
    }
}

#if !defined(__x86_64__) && !defined(__aarch64__)
fractal_kernel *fractal_simd(void) {
    return NULL;
}
#endif
