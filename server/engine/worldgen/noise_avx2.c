#include "engine/worldgen/noise.h"

#if defined(__x86_64__)

#include <immintrin.h>

#define AVX2 __attribute__((target("avx2")))

enum { LANES = 8 };

/* One coordinate of eight places. */
struct lane_coordinates {
    __m256i cell, fraction;
};

AVX2 static inline __m256i all(uint32_t value) {
    return _mm256_set1_epi32((int)value);
}

/* The lanes come out in the order 0, 1, 4, 5, 2, 3, 6, 7. */
AVX2 static inline struct lane_coordinates load_axis(const uint64_t *places) {
    __m256 first = _mm256_loadu_ps((const float *)places);
    __m256 second = _mm256_loadu_ps((const float *)(places + LANES / 2));
    return (struct lane_coordinates){_mm256_castps_si256(_mm256_shuffle_ps(first, second, 0xdd)),
                                     _mm256_castps_si256(_mm256_shuffle_ps(first, second, 0x88))};
}

/* The same on an octave's lattice, with 15 bits of fraction. */
AVX2 static inline struct lane_coordinates on_lattice(struct lane_coordinates axis, int doublings,
                                                      uint32_t offset) {
    __m256i up = all((uint32_t)doublings), down = all(32 - (uint32_t)doublings);
    __m256i cell =
        _mm256_or_si256(_mm256_sllv_epi32(axis.cell, up), _mm256_srlv_epi32(axis.fraction, down));
    __m256i fraction =
        _mm256_add_epi32(_mm256_srli_epi32(_mm256_sllv_epi32(axis.fraction, up), 17), all(offset));
    return (struct lane_coordinates){_mm256_add_epi32(cell, _mm256_srli_epi32(fraction, 15)),
                                     _mm256_and_si256(fraction, all(0x7fff))};
}

/* `offset` is a pair of 16 bits, x and y. The result has yet to lose its lowest 15 bits. */
AVX2 static inline __m256i corner(__m256i column, __m256i row, __m256i offset) {
    __m256i bits = _mm256_xor_si256(column, row);
    bits = _mm256_mullo_epi32(_mm256_xor_si256(bits, _mm256_srli_epi32(bits, 15)), all(NOISE_STIR));
    __m256i gradients = _mm256_loadu_si256((const __m256i *)noise_gradients);
    return _mm256_madd_epi16(_mm256_permutevar8x32_epi32(gradients, _mm256_srli_epi32(bits, 29)),
                             offset);
}

/* Drops `shift` bits of both values, and weighs them by a pair of shares. */
AVX2 static inline __m256i blend(__m256i from, __m256i to, int shift, __m256i shares) {
    __m256i pair =
        _mm256_blend_epi16(_mm256_srli_epi32(from, shift), _mm256_slli_epi32(to, 16 - shift), 0xaa);
    return _mm256_madd_epi16(pair, shares);
}

AVX2 static inline __m256i noise(const struct octave *octave, struct lane_coordinates x,
                                 struct lane_coordinates y) {
    x = on_lattice(x, octave->doublings, octave->offset_x);
    y = on_lattice(y, octave->doublings, octave->offset_y);
    __m256i left =
        _mm256_add_epi32(_mm256_mullo_epi32(x.cell, all(NOISE_STIR_X)), all(octave->seed));
    __m256i top = _mm256_mullo_epi32(y.cell, all(NOISE_STIR_Y));
    __m256i right = _mm256_add_epi32(left, all(NOISE_STIR_X));
    __m256i bottom = _mm256_add_epi32(top, all(NOISE_STIR_Y));

    __m256i t = _mm256_or_si256(x.fraction, _mm256_slli_epi32(y.fraction, 16));
    __m256i twice = _mm256_add_epi16(t, t);
    __m256i fades = _mm256_mulhi_epu16(_mm256_mulhi_epu16(twice, twice),
                                       _mm256_sub_epi16(all(3u * NOISE_ONE * 0x10001), t));
    __m256i rests = _mm256_sub_epi16(_mm256_set1_epi16(NOISE_ONE), fades);
    __m256i across = _mm256_blend_epi16(rests, _mm256_slli_epi32(fades, 16), 0xaa);
    __m256i down = _mm256_blend_epi16(_mm256_srli_epi32(rests, 16), fades, 0xaa);

    /* Setting a fraction's sign bit takes a whole cell from it. */
    __m256i upper = blend(corner(left, top, t), corner(right, top, _mm256_or_si256(t, all(0x8000))),
                          15, across);
    __m256i lower = blend(corner(left, bottom, _mm256_or_si256(t, all(0x80000000))),
                          corner(right, bottom, _mm256_or_si256(t, all(0x80008000))), 15, across);
    return _mm256_srai_epi32(blend(upper, lower, NOISE_SHIFT, down), NOISE_SHIFT);
}

AVX2 static inline __m256i eight_values(const struct fractal *fractal, const uint64_t *x,
                                        const uint64_t *y) {
    struct lane_coordinates xs = load_axis(x), ys = load_axis(y);
    __m256i sum = _mm256_set1_epi32(fractal->rest);
    for (int k = 0; k < fractal->count; k++) {
        const struct octave *octave = &fractal->octaves[k];
        __m256i value = noise(octave, xs, ys);
        if (fractal->folded)
            value = _mm256_abs_epi32(value);
        sum = _mm256_add_epi32(sum, _mm256_madd_epi16(value, _mm256_set1_epi32(octave->weight)));
    }
    return _mm256_permute4x64_epi64(_mm256_srai_epi32(sum, FRACTAL_SHIFT), 0xd8);
}

AVX2 static void fractal_avx2(const struct fractal *fractal, const uint64_t *x, const uint64_t *y,
                              int32_t *values, size_t count) {
    if (count < LANES) {
        fractal_scalar(fractal, x, y, values, count);
        return;
    }
    for (size_t next = 0; next < count; next += LANES) {
        size_t i = next + LANES <= count ? next : count - LANES; /* the last may overlap */
        _mm256_storeu_si256((__m256i *)(values + i), eight_values(fractal, x + i, y + i));
    }
}

fractal_kernel *fractal_simd(void) {
    return __builtin_cpu_supports("avx2") ? fractal_avx2 : NULL;
}

#endif
