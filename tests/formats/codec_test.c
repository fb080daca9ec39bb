#include "support/testing.h"

#include "engine/codecs/decode.h"
#include "engine/codecs/encode.h"

#include <png.h>
#include <stdlib.h>

struct encoded {
    uint8_t *bytes;
    size_t size;
};

static struct image noise(int32_t w, int32_t h) {
    struct image image;
    struct random random = {(uint64_t)w};
    assert_true(image_init(&image, w, h));
    for (int32_t i = 0; i < w * h; i++)
        image.pixels[i] = pixel_premultiply((uint32_t)random_next(&random));
    return image;
}

static struct encoded encoded(const struct image *image, enum pixel_format format) {
    struct encoded result;
    struct fault fault;
    assert_ok(encode_image(image, format, 0, &result.bytes, &result.size, &fault), fault);
    return result;
}

static struct image decoded(struct encoded file) {
    struct image image;
    struct fault fault;
    assert_ok(decode_image(file.bytes, file.size, IMAGE_MAX_PIXELS, &image, &fault), fault);
    free(file.bytes);
    return image;
}

static void assert_same_and_finish(struct image actual, const struct image *expected) {
    assert_int_equal(actual.w, expected->w);
    assert_int_equal(actual.h, expected->h);
    for (int32_t y = 0; y < actual.h; y++)
        assert_memory_equal(image_row(&actual, y), image_row(expected, y), (size_t)actual.w * 4);
    image_finish(&actual);
}

static void png_keeps_every_premultiplied_value(void **state) {
    (void)state;
    struct image image;
    assert_true(image_init(&image, 256, 256));
    for (uint32_t alpha = 0; alpha < 256; alpha++)
        for (uint32_t value = 0; value <= alpha; value++)
            image_row(&image, alpha)[value] = alpha << 24 | (alpha - value) << 8 | value;
    assert_same_and_finish(decoded(encoded(&image, FORMAT_PNG)), &image);
    image_finish(&image);
}

static void lossless_formats_keep_crops_of_any_size(void **state) {
    (void)state;
    struct image whole = noise(700, 500);
    const int32_t sizes[][2] = {{1, 1}, {4, 3}, {5, 1}, {17, 9}, {699, 499}, {700, 500}};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        int32_t w = sizes[i][0], h = sizes[i][1];
        struct image crop = image_crop(&whole, 700 - w, 500 - h, w, h), unpacked;
        assert_same_and_finish(decoded(encoded(&crop, FORMAT_PNG)), &crop);

        struct encoded raw = encoded(&crop, FORMAT_RGBA), lz4 = encoded(&crop, FORMAT_LZ4);
        struct fault fault;
        assert_true(image_init(&unpacked, w, h));
        assert_false(decode_lz4(lz4.bytes, lz4.size - 1, unpacked.pixels, raw.size, &fault));
        assert_false(decode_lz4(lz4.bytes, lz4.size, unpacked.pixels, raw.size - 1, &fault));
        assert_ok(decode_lz4(lz4.bytes, lz4.size, unpacked.pixels, raw.size, &fault), fault);
        assert_memory_equal(unpacked.pixels, raw.bytes, raw.size);
        assert_same_and_finish(unpacked, &crop);
        free(raw.bytes);
        free(lz4.bytes);
    }
    image_finish(&whole);
}

static void jpeg_shows_the_picture_over_black(void **state) {
    (void)state;
    struct image image;
    assert_true(image_init(&image, 33, 17));
    for (int i = 0; i < 33 * 17; i++)
        image.pixels[i] = 0x80204070;
    struct image result = decoded(encoded(&image, FORMAT_JPEG));
    uint32_t pixel = image_row(&result, 16)[32];
    assert_int_equal(pixel >> 24, 255);
    assert_in_range(pixel & 0xff, 0x6d, 0x73);
    assert_in_range(pixel >> 16 & 0xff, 0x1d, 0x23);
    image_finish(&result);
    image_finish(&image);
}

static void append_png_bytes(png_structp png, uint8_t *bytes, size_t size) {
    struct encoded *file = png_get_io_ptr(png);
    memcpy(file->bytes + file->size, bytes, size);
    file->size += size;
}

/* 9 by 9 pixels whose samples have every bit set. The last palette entry is half-clear red. */
static struct encoded saturated_png(int type, int depth, int interlace) {
    struct encoded file = {malloc(4096), 0};
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, &file, append_png_bytes, NULL);
    png_set_IHDR(png, info, 9, 9, depth, type, interlace, 0, 0);
    if (type == PNG_COLOR_TYPE_PALETTE) {
        png_color colors[256] = {{0}};
        uint8_t alphas[256] = {0};
        colors[(1 << depth) - 1].red = 255;
        alphas[(1 << depth) - 1] = 128;
        png_set_PLTE(png, info, colors, 1 << depth);
        png_set_tRNS(png, info, alphas, 1 << depth, NULL);
    }
    uint8_t row[9 * 8], *rows[] = {row, row, row, row, row, row, row, row, row};
    memset(row, 0xff, sizeof row);
    png_set_rows(png, info, rows);
    png_write_png(png, info, 0, NULL);
    png_destroy_write_struct(&png, &info);
    return file;
}

static void reads_png_of_every_type(void **state) {
    (void)state;
    const int kinds[][3] = {{PNG_COLOR_TYPE_GRAY, 1, 16},
                            {PNG_COLOR_TYPE_GRAY_ALPHA, 8, 16},
                            {PNG_COLOR_TYPE_RGB, 8, 16},
                            {PNG_COLOR_TYPE_RGB_ALPHA, 8, 16},
                            {PNG_COLOR_TYPE_PALETTE, 1, 8}};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        uint32_t expected = kinds[i][0] == PNG_COLOR_TYPE_PALETTE ? 0x80000080 : PIXEL_WHITE;
        for (int depth = kinds[i][1]; depth <= kinds[i][2]; depth *= 2) {
            for (int interlace = 0; interlace < 2; interlace++) {
                struct image image = decoded(saturated_png(kinds[i][0], depth, interlace));
                for (int pixel = 0; pixel < 81; pixel++)
                    assert_int_equal(image.pixels[pixel], expected);
                image_finish(&image);
            }
        }
    }
}

static void refuses_truncated_large_and_foreign_images(void **state) {
    (void)state;
    struct image image = noise(64, 64), result;
    struct fault fault;
    for (enum pixel_format format = FORMAT_PNG; format <= FORMAT_JPEG; format++) {
        struct encoded file = encoded(&image, format);
        for (size_t size = 0; size < file.size - 64; size += 37) {
            assert_false(decode_image(file.bytes, size, IMAGE_MAX_PIXELS, &result, &fault));
            assert_null(result.pixels);
        }
        assert_false(decode_image(file.bytes, file.size, 64 * 64 - 1, &result, &fault));
        assert_int_equal(fault.status, ISOBAKE_TOO_LARGE);
        free(file.bytes);
    }
    assert_false(decode_image("GIF89a", 6, IMAGE_MAX_PIXELS, &result, &fault));
    assert_contains(fault.message, "broken GIF");
    image_finish(&image);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(png_keeps_every_premultiplied_value),
        cmocka_unit_test(lossless_formats_keep_crops_of_any_size),
        cmocka_unit_test(jpeg_shows_the_picture_over_black),
        cmocka_unit_test(reads_png_of_every_type),
        cmocka_unit_test(refuses_truncated_large_and_foreign_images),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
