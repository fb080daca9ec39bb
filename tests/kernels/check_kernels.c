/* Checks every SIMD kernel against the scalar one, on random input and at every small size.
 * It needs only libc, so that it can be built for another processor and run under an emulator. */
#include "engine/raster/kernels.h"
#include "engine/worldgen/noise.h"
#include "support/random.h"

#include <stdio.h>
#include <string.h>

enum {
    TRIALS = 1500,
    MOST_COUNT = 70,
    TARGET_PIXELS = PIECE_H * TARGET_STRIDE, /* all of it is compared, so stray writes show */
    SOURCE_PIXELS = LINE_STRIDE + 256,
};

struct trial {
    _Alignas(64) uint32_t source[SOURCE_PIXELS], hard_edged[SOURCE_PIXELS];
    uint32_t places[64], positions[MOST_COUNT], rising_positions[MOST_COUNT];
    const uint32_t *pieces[MERGE_MOST];
    struct piece_pair pairs[2];
    struct columns columns;
    size_t count, stride, skew;
    uint64_t mask;
    uint32_t color, weight;
    int32_t first, end;
};

/* The extremes of alpha and of colour come up often. */
static uint32_t random_pixel(struct random *random) {
    uint32_t bits = (uint32_t)random_next(random);
    const uint32_t kinds[] = {0, PIXEL_WHITE, bits | 0xff000000, bits | 0x00ffffff, bits, bits};
    return pixel_premultiply(kinds[random_int(random, 0, 5)]);
}

/* There are so few that a pair often has the same one twice. */
static const uint32_t *random_piece(const struct trial *trial, struct random *random) {
    return trial->source + (size_t)random_int(random, 0, 4) * 128;
}

static void make_trial(struct trial *trial, struct random *random, int index) {
    const uint64_t masks[] = {0, UINT64_MAX, UINT64_C(1) << 63, random_next(random),
                              random_next(random)};
    for (int i = 0; i < SOURCE_PIXELS; i++) {
        trial->source[i] = random_pixel(random);
        trial->hard_edged[i] = trial->source[i] >> 24 == 255 ? trial->source[i] : 0;
    }
    for (int i = 0; i < 64; i++)
        trial->places[i] = (uint32_t)random_int(random, 0, SOURCE_PIXELS - 20);
    for (int i = 0; i < MOST_COUNT; i++)
        trial->positions[i] = (uint32_t)random_int(random, 0, (SOURCE_PIXELS - 1) * 256 - 1);
    /* Half of the trials go in half pixels, so that whole positions and steps of 2 are common. */
    for (uint32_t i = 0, at = trial->positions[0] % 1024; i < MOST_COUNT; i++) {
        trial->rising_positions[i] = index % 2 ? at : at & ~127u;
        at += (uint32_t)random_int(random, 0, 512);
    }
    for (int i = 0; i < VECTOR_PIXELS; i++) {
        trial->columns.y0[i] = random_int(random, -2, CELL_H);
        trial->columns.y1[i] = random_int(random, -2, CELL_H + 2);
    }
    for (int i = 0; i < MERGE_MOST; i++)
        trial->pieces[i] = random_piece(trial, random);
    for (int i = 0; i < 2; i++)
        trial->pairs[i] =
            (struct piece_pair){random_piece(trial, random), random_piece(trial, random)};
    trial->count = (size_t)index % (MOST_COUNT + 1);
    trial->stride = (size_t)random_int(random, 8, 120);
    trial->skew = (size_t)random_int(random, 0, 9);
    trial->mask = masks[index % 5];
    trial->color = random_pixel(random);
    trial->weight = (uint32_t)index % 256;
    trial->first = random_int(random, 0, CELL_H);
    trial->end = random_int(random, 0, CELL_H);
}

#define CALL(name, ...)                                                                            \
    static void call_##name(const struct kernels *kernels, uint32_t *out, const struct trial *t) { \
        const uint32_t *in = t->source + t->skew;                                                  \
        (void)in;                                                                                  \
        kernels->name(__VA_ARGS__);                                                                \
    }

CALL(clear, out, t->mask)
CALL(copy, out, in, t->places, t->mask)
CALL(blend, out, in, t->places, t->mask)
CALL(stencil, out, t->hard_edged + t->skew, t->places, t->mask)
CALL(blend_tinted, out, in, t->places, t->mask, t->color)
CALL(write_pairs, out, t->pairs)
CALL(stream_pairs, out, t->pairs)
CALL(merge, out, t->pieces, 1 + t->count % MERGE_MOST)
CALL(overlay, out, t->count % 2 ? t->hard_edged : t->source,
     t->count % 2 ? ~t->mask << t->count % 64 & ~t->mask : 0, t->mask)
CALL(overlay_tinted, out, t->source, t->mask, t->color)
CALL(fill_columns, out, &t->columns, t->first, t->end, t->color, in[0])
CALL(over, out + t->stride, in, t->count)
CALL(halve, out + t->stride, in, in + 301, t->count)
CALL(mix, out + t->stride, in, in + 301, t->weight, t->count)
CALL(resample, out + t->stride, t->source, t->positions, t->count)
CALL(resample_lines, out + t->stride, in, 1 + t->skew % 2, t->rising_positions, t->count)
CALL(multiply, out + t->stride, in, t->color, t->count)
CALL(copy_multiplied, out, in, t->places, t->mask, t->color)
CALL(blend_multiplied, out, in, t->places, t->mask, t->color)
CALL(copy_row, out + t->stride, in, t->count)
CALL(stream, out + t->stride, in, t->count)

/* The old pixels go to the rows below the two that are shaded. */
static void call_shade(const struct kernels *kernels, uint32_t *out, const struct trial *t) {
    const uint8_t weights[] = {(uint8_t)t->weight, (uint8_t)t->color};
    size_t first = t->skew % VECTOR_PIXELS, w = (first + t->count + VECTOR_PIXELS) & -VECTOR_PIXELS;
    struct shaded_rows rows = {t->source, t->source + 301, t->source + 602, weights, w, 2};
    struct old_pixels old = {out + (size_t)2 * TARGET_STRIDE + t->stride, 203, first, t->count};
    kernels->shade(out, &rows, &old);
}

#define CHECK(name)                                                                                \
    { #name, call_##name }

static const struct check {
    const char *name;
    void (*call)(const struct kernels *kernels, uint32_t *out, const struct trial *trial);
} checks[] = {CHECK(clear),
              CHECK(copy),
              CHECK(blend),
              CHECK(stencil),
              CHECK(blend_tinted),
              CHECK(fill_columns),
              CHECK(over),
              CHECK(halve),
              CHECK(mix),
              CHECK(resample),
              CHECK(resample_lines),
              CHECK(multiply),
              CHECK(shade),
              CHECK(copy_multiplied),
              CHECK(blend_multiplied),
              CHECK(copy_row),
              CHECK(stream),
              CHECK(write_pairs),
              CHECK(stream_pairs),
              CHECK(merge),
              CHECK(overlay),
              CHECK(overlay_tinted)};

enum { CHECKS = sizeof checks / sizeof *checks };

_Static_assert(sizeof(struct kernels) == (CHECKS + 2) * sizeof(void *),
               "every kernel has a check, but for the name and the fence");

static bool agrees(const struct check *check, const struct kernels *simd) {
    static _Alignas(64) uint32_t before[TARGET_PIXELS], expected[TARGET_PIXELS],
        actual[TARGET_PIXELS];
    static struct trial trial;
    struct random random = {1};
    int changes = 0;
    for (int i = 0; i < TARGET_PIXELS; i++)
        before[i] = random_pixel(&random);
    for (int index = 0; index < TRIALS; index++) {
        make_trial(&trial, &random, index);
        memcpy(expected, before, sizeof before);
        memcpy(actual, before, sizeof before);
        check->call(&scalar_kernels, expected, &trial);
        check->call(simd, actual, &trial);
        simd->stream_fence();
        changes += memcmp(expected, before, sizeof before) != 0;
        if (memcmp(actual, expected, sizeof expected) != 0) {
            printf("%s %s differs in trial %d\n", simd->name, check->name, index);
            return false;
        }
    }
    return changes > TRIALS / 4;
}

static bool noise_agrees(fractal_kernel *simd) {
    struct random random = {1};
    for (int index = 0; index < TRIALS; index++) {
        int octaves = random_int(&random, 1, FRACTAL_MAX_OCTAVES);
        struct fractal fractal = fractal_make(
            random_next(&random), random_int(&random, 0, 32 - octaves), octaves, 0.6, index % 2);
        fractal_coarsen(&fractal, random_int(&random, 0, 60));
        uint64_t x[MOST_COUNT], y[MOST_COUNT];
        int32_t expected[MOST_COUNT] = {0}, actual[MOST_COUNT] = {0};
        for (int i = 0; i < MOST_COUNT; i++) {
            x[i] = random_next(&random) >> index % 64;
            y[i] = -(random_next(&random) >> index % 61);
        }
        size_t count = (size_t)index % (MOST_COUNT + 1);
        fractal_scalar(&fractal, x, y, expected, count);
        simd(&fractal, x, y, actual, count);
        if (memcmp(actual, expected, sizeof expected) != 0) {
            printf("the noise differs in trial %d\n", index);
            return false;
        }
    }
    return true;
}

int main(void) {
    const struct kernels *simd = simd_kernels();
    if (!simd) {
        puts("skipped: this processor has only the scalar kernels");
        return 77;
    }
    int passed = noise_agrees(fractal_simd()), count = CHECKS + 1;
    for (int i = 0; i < CHECKS; i++)
        passed += agrees(&checks[i], simd);
    printf("%s: %d passed, %d failed\n", simd->name, passed, count - passed);
    return passed != count;
}
