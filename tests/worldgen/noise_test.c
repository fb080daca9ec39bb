/* The noise against its proved constants, its exact twin and its SIMD kernel. */
#include "support/testing.h"

#include "geometry/grid.h"
#include "support/worlds.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define CELL (UINT64_C(1) << NOISE_CELL_SHIFT)

static double exact_corner(const struct octave *octave, uint64_t x, uint64_t y, int right,
                           int below) {
    uint32_t bits = (((uint32_t)(x / CELL) + right) * NOISE_STIR_X + octave->seed) ^
                    ((uint32_t)(y / CELL) + below) * NOISE_STIR_Y;
    const int16_t *gradient = noise_gradients[(bits ^ bits >> 15) * NOISE_STIR >> 29];
    double u = (double)(x % CELL) / CELL, v = (double)(y % CELL) / CELL;
    double s = u * u * (3 - 2 * u), t = v * v * (3 - 2 * v);
    return (right ? s : 1 - s) * (below ? t : 1 - t) *
           (gradient[0] * (u - right) + gradient[1] * (v - below));
}

/* The noise that the proofs speak of, for an octave without offsets or doublings. */
static double exact_noise(const struct octave *octave, uint64_t x, uint64_t y) {
    return exact_corner(octave, x, y, 0, 0) + exact_corner(octave, x, y, 1, 0) +
           exact_corner(octave, x, y, 0, 1) + exact_corner(octave, x, y, 1, 1);
}

typedef double measure(const struct octave *octave, uint64_t x, uint64_t y);

static double magnitude(const struct octave *octave, uint64_t x, uint64_t y) {
    return abs(noise_at(octave, x, y));
}

static double steepness(const struct octave *octave, uint64_t x, uint64_t y) {
    enum { STEPS = 4096 };
    double here = exact_noise(octave, x, y);
    return STEPS * fmax(fabs(exact_noise(octave, x + CELL / STEPS, y) - here),
                        fabs(exact_noise(octave, x, y + CELL / STEPS) - here));
}

static double rounding(const struct octave *octave, uint64_t x, uint64_t y) {
    return fabs(noise_at(octave, x, y) - exact_noise(octave, x, y));
}

/* Climbs from so many random places that each of a cell's 4096 sets of gradients comes up. */
static double worst(measure *score) {
    struct random random = {1};
    double record = 0;
    for (int start = 0; start < 30000; start++) {
        struct octave octave = {.seed = (uint32_t)random_next(&random)};
        uint64_t x = random_next(&random), y = random_next(&random);
        double best = score(&octave, x, y);
        for (int move = 0; move < 40; move++) {
            uint64_t stride = CELL >> (1 + move / 5);
            uint64_t to_x = x + random_next(&random) % stride - stride / 2;
            uint64_t to_y = y + random_next(&random) % stride - stride / 2;
            double there = score(&octave, to_x, to_y);
            if (there > best) {
                best = there;
                x = to_x;
                y = to_y;
            }
        }
        record = fmax(record, best);
    }
    return record;
}

/* The second check shows that the search is strong enough to mean something. */
static void assert_worst_case(const char *name, measure *score, double bound, double least_share) {
    double found = worst(score);
    print_message("the worst %s found is %.1f, and the proved bound is %.0f\n", name, found, bound);
    assert_true(found < bound);
    assert_true(found > bound * least_share);
}

static void the_worst_cases_stay_below_the_proved_constants(void **state) {
    (void)state;
    for (int i = 0; i < 8; i++)
        assert_true(hypot(noise_gradients[i][0], noise_gradients[i][1]) <= NOISE_ONE);
    assert_true(sqrt(0.5) * NOISE_ONE + NOISE_ROUNDING <= NOISE_BOUND);
    assert_true(sqrt(91.0 / 32) * NOISE_ONE <= NOISE_SLOPE);
    assert_worst_case("value", magnitude, NOISE_BOUND, 0.9);
    assert_worst_case("slope", steepness, NOISE_SLOPE, 0.85);
    assert_worst_case("rounding", rounding, NOISE_ROUNDING, 0.2);
}

static void simd_matches_scalar(void **state) {
    (void)state;
    if (!fractal_simd())
        skip();
    struct random random = {2};
    for (int round = 0; round < 2000; round++) {
        enum { MOST = 67 };
        struct fractal fractal = fractal_make(random_next(&random), random_int(&random, 0, 20),
                                              random_int(&random, 1, FRACTAL_MAX_OCTAVES),
                                              random_double(&random, 0, 1), round % 2);
        fractal_coarsen(&fractal, random_int(&random, 0, 40));
        uint64_t x[MOST], y[MOST];
        int32_t expected[MOST] = {0}, actual[MOST] = {0};
        size_t count = (size_t)random_int(&random, 0, MOST);
        for (size_t i = 0; i < MOST; i++) {
            x[i] = random_next(&random);
            y[i] = random_next(&random);
        }
        fractal_scalar(&fractal, x, y, expected, count);
        fractal_simd()(&fractal, x, y, actual, count);
        assert_memory_equal(actual, expected, sizeof expected);
    }
}

/* Half of the places lie on the region's rim, where a bound is hardest to keep. */
static void scatter(struct random *random, struct diamond region, struct samples *run) {
    int radius = (int)region.radius;
    run->count = 64;
    for (size_t i = 0; i < run->count; i++) {
        int dx = random_int(random, -radius, radius), rest = radius - abs(dx);
        int dy = i % 2 ? random_int(random, -rest, rest) : i % 4 ? rest : -rest;
        run->x[i] = region.x + dx;
        run->y[i] = region.y + dy;
    }
}

static void verdicts_hold_at_every_place_of_their_regions(void **state) {
    (void)state;
    struct random random = {3};
    int tiles = 0, floors = 0, ceilings = 0;
    for (int world = 0; world < 150; world++) {
        struct worldgen_params params = random_worldgen_params(&random);
        struct generator generator;
        generator_init(&generator, &params);
        if (world % 3 == 0)
            generator_coarsen(&generator, 1 << random_int(&random, 1, 3));
        for (int round = 0; round < 100; round++) {
            struct diamond region = {2 * (int64_t)random_int(&random, -GRID_LIMIT, GRID_LIMIT),
                                     2 * (int64_t)random_int(&random, -GRID_LIMIT, GRID_LIMIT),
                                     random_int(&random, 0, 1 << random_int(&random, 0, 12))};
            struct verdict verdict = verdict_on(&generator, region);
            struct samples run;
            scatter(&random, region, &run);
            generator_sample(&generator, &run);
            for (size_t i = 0; i < run.count; i++) {
                assert_in_range(run.heights[i], verdict.low, verdict.high);
                assert_true(run.tiles[i] && strchr((const char *)generator_tiles, run.tiles[i]));
                assert_true(!verdict.tile || run.tiles[i] == verdict.tile);
            }
            assert_in_range(verdict.high, 0, generator.relief);
            tiles += verdict.tile != 0;
            floors += verdict.low > 0;
            ceilings += verdict.high > 0 && verdict.high < generator.relief / 2;
        }
    }
    assert_true(tiles > 1000 && floors > 1000 && ceilings > 1000);
}

/* Any loss of precision far out would make these differ from the same hills brought to the origin.
 */
static void there_is_no_jitter_a_billion_tiles_out(void **state) {
    (void)state;
    struct worldgen_params params = worldgen_params_from_text("5,scale=777.7,sea_level=-1");
    struct generator generator;
    generator_init(&generator, &params);
    for (int i = 0; i < 9; i++) {
        int64_t x = (i % 3 - 1) * INT64_C(2000000000), y = (i / 3 - 1) * INT64_C(2000000000);
        struct generator moved = generator;
        moved.origin_x += (uint64_t)x * generator.step;
        moved.origin_y += (uint64_t)y * generator.step;
        struct samples far = {.count = MAX_SAMPLES}, near = far;
        for (int64_t n = 0; n < MAX_SAMPLES; n++) {
            near.x[n] = near.y[n] = 2 * n;
            far.x[n] = x + 2 * n;
            far.y[n] = y + 2 * n;
        }
        generator_sample(&generator, &far);
        generator_sample(&moved, &near);
        assert_memory_equal(far.heights, near.heights, sizeof far.heights);
        int steps = 0;
        for (int n = 1; n < MAX_SAMPLES; n++)
            steps += far.heights[n] != far.heights[n - 1];
        assert_true(steps > MAX_SAMPLES * 3 / 4);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_worst_cases_stay_below_the_proved_constants),
        cmocka_unit_test(simd_matches_scalar),
        cmocka_unit_test(verdicts_hold_at_every_place_of_their_regions),
        cmocka_unit_test(there_is_no_jitter_a_billion_tiles_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
