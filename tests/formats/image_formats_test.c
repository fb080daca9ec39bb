/* The decoders, on the fuzzer's seeds. Each is 21 by 16, with a red half above a blue one. */
#include "support/testing.h"

#include "base/array.h"
#include "engine/codecs/decode.h"
#include "util/input_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define RED 0xff0000ffu
#define BLUE 0xffff0000u

static const struct sample {
    const char *name;
    uint32_t corner; /* the top right pixel */
    int tolerance;
} samples[] = {
    {"true.bmp", RED, 0},     {"palette.bmp", RED, 0},  {"plain-header.bmp", 0xff000000u, 0},
    {"holed.png", 0, 0},      {"holed.gif", 0, 0},      {"interlaced.gif", RED, 0},
    {"animated.gif", RED, 0}, {"holed.webp", 0, 0},     {"animated.webp", RED, 0},
    {"lossy.webp", RED, 4},   {"baseline.jpg", RED, 4}, {"progressive.jpg", RED, 4},
    {"cmyk.jpg", RED, 4}};

struct file {
    char *bytes;
    size_t size;
};

static struct file seed(const char *name) {
    char path[1024];
    struct file file;
    struct fault fault;
    snprintf(path, sizeof path, ISOBAKE_SOURCE_DIR "/tests/fuzz/seeds/images/%s", name);
    assert_ok(input_file_read(path, 1 << 20, &file.bytes, &file.size, &fault), fault);
    return file;
}

static void assert_near(uint32_t actual, uint32_t expected, const struct sample *sample) {
    for (int shift = 0; shift < 32; shift += 8)
        if (abs((int)(actual >> shift & 255) - (int)(expected >> shift & 255)) > sample->tolerance)
            fail_msg("%s has %08x, not %08x", sample->name, actual, expected);
}

static void assert_shows_sample(struct file file, const struct sample *sample) {
    struct image image;
    struct fault fault;
    assert_ok(decode_image(file.bytes, file.size, 21 * 16, &image, &fault), fault);
    assert_true(image.w == 21 && image.h == 16);
    assert_near(image.pixels[20], sample->corner, sample);
    for (int y = 0; y < 16; y++)
        if (y < 6 || y > 9) /* lossy formats blur the edge */
            assert_near(image_row(&image, y)[3], y < 8 ? RED : BLUE, sample);
    image_finish(&image);
}

static void assert_refused(const void *bytes, size_t size, const char *message) {
    struct image image;
    struct fault fault;
    assert_false(decode_image(bytes, size, IMAGE_MAX_PIXELS, &image, &fault));
    assert_int_equal(fault.status, ISOBAKE_BAD_REQUEST);
    assert_contains(fault.message, message);
}

static void every_format_is_measured_limited_and_read(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        struct file file = seed(samples[i].name);
        struct image image;
        struct fault fault;
        assert_shows_sample(file, &samples[i]);
        assert_ok(decode_image_size(file.bytes, file.size, &image, &fault), fault);
        assert_true(image.w == 21 && image.h == 16 && !image.pixels);
        assert_false(decode_image(file.bytes, file.size, 21 * 16 - 1, &image, &fault));
        assert_int_equal(fault.status, ISOBAKE_TOO_LARGE);
        free(file.bytes);
    }
}

static void a_cut_file_is_refused_unless_no_pixel_is_lost(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        struct file file = seed(samples[i].name);
        struct image whole, cut;
        struct fault fault;
        assert_ok(decode_image(file.bytes, file.size, IMAGE_MAX_PIXELS, &whole, &fault), fault);
        for (size_t size = 0; size < file.size; size++) {
            if (decode_image(file.bytes, size, IMAGE_MAX_PIXELS, &cut, &fault) &&
                memcmp(cut.pixels, whole.pixels, sizeof(uint32_t) * 21 * 16))
                fail_msg("%zu bytes of %s gave another picture", size, samples[i].name);
            image_finish(&cut);
        }
        image_finish(&whole);
        free(file.bytes);
    }
}

static void a_harmless_jpeg_warning_neither_refuses_nor_hides_a_loss(void **state) {
    (void)state;
    struct file file = seed("baseline.jpg");
    const struct sample sample = {"baseline.jpg", RED, 4};
    char *scan = memmem(file.bytes, file.size, "\xff\xda", 2);
    scan[12] = 0; /* the scan's last coefficient should be 63 */
    ((char *)memmem(file.bytes, 20, "JFIF", 4))[5] = 9; /* an unknown version */
    assert_shows_sample(file, &sample);
    assert_shows_sample((struct file){file.bytes, file.size - 2}, &sample); /* no end marker */
    assert_refused(file.bytes, file.size - 8, "broken JPEG: the file is truncated");
    free(file.bytes);
}

static void what_cannot_be_read_is_named(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"version https://git-lfs.github.com/spec/v1\n", "a Git LFS pointer"},
        {"<?xml version='1.0'?>\n<svg/>", "an SVG"},
        {"II*", "a TIFF"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(cases[i][0], strlen(cases[i][0]), cases[i][1]);
    struct file file = seed("palette.bmp");
    file.bytes[30] = 1;
    assert_refused(file.bytes, file.size, "run-length encoded");
    free(file.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_is_measured_limited_and_read),
        cmocka_unit_test(a_cut_file_is_refused_unless_no_pixel_is_lost),
        cmocka_unit_test(a_harmless_jpeg_warning_neither_refuses_nor_hides_a_loss),
        cmocka_unit_test(what_cannot_be_read_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
