/* Both of the painter's paths, beside blending each draw in turn. */
#include "engine/raster/painter.h"
#include "support/testing.h"

#include <stdlib.h>

enum { ARTS = 12, PIXELS = PAINTER_SIZE * PAINTER_SIZE, UNTOUCHED = 0x11223344 };

static struct painter painter;
static _Alignas(64) uint32_t expected[PIXELS], actual[PIXELS];

/* An ellipse: hard-edged, with a soft rim, or translucent throughout. */
static struct art *random_art(struct random *random, int kind) {
    struct image image;
    assert_true(image_init(&image, random_int(random, 1, 130), random_int(random, 1, 70)));
    for (int32_t y = 0; y < image.h; y++) {
        for (int32_t x = 0; x < image.w; x++) {
            double u = (2.0 * x + 1) / image.w - 1, v = (2.0 * y + 1) / image.h - 1;
            double out = u * u + v * v;
            uint32_t bits = (uint32_t)random_next(random);
            bool soft = kind == 3 || (kind == 2 && out > 0.7);
            image_row(&image, y)[x] =
                out > 1 ? 0 : pixel_premultiply(soft ? bits : bits | 0xff000000);
        }
    }
    struct art *art = art_create(&image, random_int(random, -40, 40), random_int(random, -40, 40));
    assert_non_null(art);
    image_finish(&image);
    return art;
}

static void draw_both(const struct art *art, int64_t x, int64_t y, uint32_t tint) {
    painter_draw(&painter, art, x, y, tint);
    struct box box = box_moved(art_box(art), x, y), shown = box_intersection(box, painter.clip);
    for (int64_t row = shown.y0; row < shown.y1; row++) {
        for (int64_t column = shown.x0; column < shown.x1; column++) {
            uint32_t pixel = image_row(&art->image, row - box.y0)[column - box.x0];
            uint32_t *out = &expected[row * PAINTER_SIZE + column];
            *out = pixel_over(tint == PIXEL_WHITE ? pixel : pixel_tint(pixel, tint), *out);
        }
    }
}

static void begin_both(struct box clip) {
    for (int i = 0; i < PIXELS; i++) {
        actual[i] = UNTOUCHED;
        expected[i] = box_contains(clip, i % PAINTER_SIZE, i / PAINTER_SIZE) ? 0 : UNTOUCHED;
    }
    painter_begin(&painter, actual, clip);
}

/* Draws come in runs of equal ones, as tiles do. `strays` of them are off the lattice. */
static void check_scene(uint64_t seed, int runs, int strays) {
    static const uint32_t tints[] = {0x80808080, 0xff2080ff, 0x90104070};
    struct random random = {seed};
    struct art *arts[ARTS];
    for (int i = 0; i < ARTS; i++)
        arts[i] = random_art(&random, i % 4);
    int64_t x0 = random_int(&random, 0, 300), y0 = random_int(&random, 0, 300);
    painter.kernels = seed % 4 == 3 ? &scalar_kernels : kernels_select();
    begin_both(painter_snap(seed % 3 ? (struct box){0, 0, PAINTER_SIZE, PAINTER_SIZE}
                                     : (struct box){x0, y0, x0 + 200, y0 + 100}));
    for (int run = 0; run < runs; run++) {
        const struct art *art = arts[random_int(&random, 0, ARTS - 1)];
        uint32_t tint = random_int(&random, 0, 5) ? PIXEL_WHITE : tints[run % 3];
        int x = random_int(&random, -4, 16) * PIECE_W, y = random_int(&random, -2, 33) * PIECE_H;
        int stray = run < strays ? random_int(&random, 1, 31) : 0;
        for (int i = random_int(&random, 0, 4); i >= 0; i--)
            draw_both(art, x + i * 2 * PIECE_W + stray, y + stray / 2, tint);
    }
    painter_complete(&painter, seed % 2 ? DESTINATION_STREAMED : DESTINATION_CACHED);
    assert_true(memcmp(actual, expected, sizeof actual) == 0);

    draw_both(arts[2], x0 & -PIECE_W, y0 & -PIECE_H, PIXEL_WHITE);
    painter_complete(&painter, DESTINATION_STREAMED);
    assert_true(memcmp(actual, expected, sizeof actual) == 0);

    int cut = 0;
    for (int i = 0; i < ARTS; i++) {
        cut += arts[i]->pieces != NULL;
        art_unref(arts[i]);
    }
    if (strays == runs)
        assert_int_equal(cut, 0);
    else if (!strays && runs < 1000)
        assert_true(cut > 0);
}

static void draws_on_the_lattice_are_exact(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 12; seed++)
        check_scene(seed, 30 + (int)seed * 25, 0);
}

static void draws_off_the_lattice_are_exact_and_cut_no_art(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 4; seed++) {
        check_scene(seed, 100, 100);
        check_scene(seed, 100, 1);
    }
}

static void more_draws_than_fit_one_batch_are_exact(void **state) {
    (void)state;
    check_scene(1, 1300, 0);
    check_scene(5, 2000, 0);
}

static void art_too_large_to_cut_is_exact(void **state) {
    (void)state;
    struct image image;
    assert_true(image_init(&image, 1100, 600));
    for (int i = 0; i < image.w * image.h; i++)
        image.pixels[i] = pixel_premultiply((uint32_t)i * 2654435761u);
    struct art *art = art_create(&image, 0, 0);
    painter.kernels = kernels_select();
    begin_both((struct box){0, 0, PAINTER_SIZE, PAINTER_SIZE});
    draw_both(art, -PIECE_W, PIECE_H, PIXEL_WHITE);
    painter_complete(&painter, DESTINATION_STREAMED);
    assert_true(memcmp(actual, expected, sizeof actual) == 0);
    assert_null(art->pieces);
    art_unref(art);
    image_finish(&image);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(draws_on_the_lattice_are_exact),
        cmocka_unit_test(draws_off_the_lattice_are_exact_and_cut_no_art),
        cmocka_unit_test(more_draws_than_fit_one_batch_are_exact),
        cmocka_unit_test(art_too_large_to_cut_is_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
