#include "fuzz/art.h"

#include "fuzz/fuzz.h"
#include "support/map_files.h"
#include "support/testing.h"

/* Stripes that are clear, translucent and opaque, so that every kind of run is drawn. */
static void write_stripes(const char *name, int32_t w, int32_t h) {
    static const uint32_t alphas[] = {255, 255, 0, 128};
    struct random random = {0};
    struct image image;
    EXPECT(image_init(&image, w, h));
    for (int32_t y = 0; y < h; y++)
        for (int32_t x = 0; x < w; x++)
            image_row(&image, y)[x] =
                pixel_scale((uint32_t)random_next(&random) | 0xff000000u, alphas[(x + y) / 5 % 4]);
    write_png(scratch_path(name), &image);
    image_finish(&image);
}

const char *art_folder(void) {
    static bool written;
    if (!written) {
        write_stripes("sheet.png", 32, 16);
        write_stripes("tall.png", 8, 20);
        write_stripes("dot.png", 1, 1);
        written = true;
    }
    return scratch_folder();
}
