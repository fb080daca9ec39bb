/* Gradient noise in the plane, in integers, and the bounds that every verdict (verdict.h) rests on.
 *
 * Each corner c of a square lattice has a gradient g, no longer than 1. At a point p = (x, y) of a
 * cell the noise is the sum over the four corners of w * g . (p - c). A corner's weight w is the
 * product of s(x) or 1 - s(x) and of s(y) or 1 - s(y), where s(t) = 3t^2 - 2t^3.
 *
 * A place is counted in cells, with 32 bits of fraction, so the noise is as exact a billion tiles
 * out as it is at the origin. Places wrap around at 2^64, and so does the lattice, without a seam.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { NOISE_SHIFT = 14, NOISE_ONE = 1 << NOISE_SHIFT, NOISE_CELL_SHIFT = 32 };

/* How far noise_at() can lie from the exact noise, in units of 1 / NOISE_ONE.
 *
 * Cutting x and y to 15 bits moves it by under NOISE_SLOPE / 2 each: 1.7 in all. The dot products
 * and the two rounds of blending each round down by under 1, and blending never enlarges an error:
 * 3 in all. Each of the two fades is short by under 1.75, and multiplies the difference of two
 * values that lie within sqrt(2) of 0: under 5 each. That makes less than 15. */
enum { NOISE_ROUNDING = 15 };

/* |noise| <= sqrt(1/2), which is under 11586 / NOISE_ONE.
 *
 * The weights are not negative and add up to 1, so by Cauchy-Schwarz and then Jensen
 *     |noise| <= sum of w |p - c| <= sqrt(sum of w |p - c|^2) = sqrt(q(x) + q(y)),
 * where q(t) = (1 - s) t^2 + s (1 - t)^2 = 1/4 + (t - 1/2) (t + 1/2 - 2s). Up to t = 1/2 we have
 * s <= t, so the last factor is not negative and q <= 1/4. Beyond it q(t) = q(1 - t). */
enum { NOISE_BOUND = 11586 + NOISE_ROUNDING };

/* The exact noise changes by at most sqrt(91/32) (|dx| + |dy|): under 27630 / NOISE_ONE a cell.
 *
 * Take one row of corners, with gradients g0 and g1, at a distance e in y. Its part of the
 * derivative by x is g0 . (a, -s'e) + g1 . (b, s'e), where a = 1 - s - s'x and b = s - s'(1 - x).
 * That is at most the sum of those two vectors' lengths, which by Cauchy-Schwarz is at most
 *     sqrt((a + b)^2 + (a - b)^2 + 4 s'^2 e^2).
 * The rows are blended by y, and the blend of e^2 is q(y) <= 1/4, so by Jensen the whole derivative
 * is at most sqrt((a + b)^2 + (a - b)^2 + s'^2). With v = (1 - 2x)^2, from 0 to 1, what is under
 * the root is 5/2 + 3v - 15/2 v^2 + 4v^3, which peaks at v = 1/4 with 91/32. The same goes for y,
 * and the noise is continuous from cell to cell. */
enum { NOISE_SLOPE = 27630 };

enum {
    FRACTAL_MAX_OCTAVES = 12,
    FRACTAL_WEIGHT = 32767, /* the most that a fractal's weights add up to */
    FRACTAL_SHIFT = 11,     /* from a weighted sum to a fractal's value */
    FRACTAL_ONE = 1 << 18,  /* the value of a fractal whose octaves are all 1, at most */
};

struct octave {
    uint32_t seed;
    uint16_t offset_x, offset_y; /* 15 bits of a cell, so that no two lattices line up */
    int32_t weight;
    int doublings; /* of the frequency; from 0 to 31 */
};

/* A weighted mean of octaves. */
struct fractal {
    struct octave octaves[FRACTAL_MAX_OCTAVES];
    int count;
    bool folded;  /* takes each octave's magnitude, which makes creases */
    int32_t rest; /* added to the weighted sum, in place of octaves that were left out */
};

/* Each octave has twice the frequency of the one before, and `roughness` times its weight. */
struct fractal fractal_make(uint64_t seed, int doublings, int count, double roughness, bool folded);

/* Leaves out octaves of more doublings, but never the first. The others keep their weights. */
void fractal_coarsen(struct fractal *fractal, int most_doublings);

int32_t noise_at(const struct octave *octave, uint64_t x, uint64_t y);

/* The eight gradients, and the odd numbers that hash a corner to one of them. */
extern const int16_t noise_gradients[8][2];
#define NOISE_STIR_X 0x9e3779b1u
#define NOISE_STIR_Y 0x85ebca77u
#define NOISE_STIR 0x2c1b3c6du

/* The scalar kernel defines the result, and any other must match it bit for bit. */
typedef void fractal_kernel(const struct fractal *fractal, const uint64_t *x, const uint64_t *y,
                            int32_t *values, size_t count);

fractal_kernel fractal_scalar;

/* The SIMD kernel for this processor, or null. */
fractal_kernel *fractal_simd(void);
