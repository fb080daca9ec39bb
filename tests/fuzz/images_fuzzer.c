/* The image decoders. An input is one file.
 *
 * Keywords: server/engine/codecs */
#include "engine/codecs/decode.h"
#include "fuzz/fuzz.h"

enum { MAX_PIXELS = 1 << 16 };

static void check_pixels(const struct image *image) {
    for (size_t i = 0; i < (size_t)image->w * (size_t)image->h; i++)
        for (int shift = 0; shift < 24; shift += 8)
            EXPECT((image->pixels[i] >> shift & 0xff) <= image->pixels[i] >> 24);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    struct image image, measured;
    struct fault fault = {0};
    bool has_size = decode_image_size(bytes, size, &measured, &fault);
    EXPECT(!measured.pixels && (has_size || fault_is_explained(&fault)));
    fault = (struct fault){0};
    if (decode_image(bytes, size, MAX_PIXELS, &image, &fault)) {
        EXPECT(has_size && image.w == measured.w && image.h == measured.h);
        EXPECT(image.w > 0 && image.h > 0 && image.w * image.h <= MAX_PIXELS);
        check_pixels(&image);
    } else {
        EXPECT(!image.pixels && fault_is_explained(&fault));
    }
    image_finish(&image);
    return 0;
}
