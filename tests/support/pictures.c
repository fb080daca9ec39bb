#include "support/pictures.h"

#include "formats/decode.h"
#include "raster/bake.h"
#include "support/testing.h"

#include <stdio.h>
#include <stdlib.h>

struct image picture_of_map(const struct map *map, const struct outlook *outlook, struct box box) {
    struct image picture;
    struct fault fault;
    struct baker *baker = baker_create();
    uint32_t *pixels = aligned_alloc(CHUNK_ALIGNMENT, CHUNK_BYTES);
    if (!baker || !pixels ||
        !image_init(&picture, (int32_t)(box.x1 - box.x0), (int32_t)(box.y1 - box.y0)))
        abort();
    for (int64_t top = box.y0; top < box.y1; top += CHUNK_SIZE) {
        for (int64_t left = box.x0; left < box.x1; left += CHUNK_SIZE) {
            struct box part =
                box_intersection(box, (struct box){left, top, left + CHUNK_SIZE, top + CHUNK_SIZE});
            assert_ok(bake_box(baker, map, outlook, part, pixels, &fault), fault);
            for (int64_t y = top; y < part.y1; y++)
                memcpy(image_row(&picture, y - box.y0) + (left - box.x0),
                       pixels + (y - top) * CHUNK_SIZE, (size_t)(part.x1 - left) * sizeof *pixels);
        }
    }
    free(pixels);
    baker_destroy(baker);
    return picture;
}

struct image picture_of_file(const char *path) {
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    fseek(file, 0, SEEK_END);
    size_t size = (size_t)ftell(file);
    rewind(file);
    void *bytes = malloc(size + 1);
    assert_int_equal(fread(bytes, 1, size, file), size);
    fclose(file);
    struct image picture;
    struct fault fault;
    assert_ok(decode_image(bytes, size, &picture, &fault), fault);
    free(bytes);
    return picture;
}

void assert_same_picture(const struct image *actual, const struct image *expected) {
    assert_int_equal(actual->w, expected->w);
    assert_int_equal(actual->h, expected->h);
    for (int32_t y = 0; y < actual->h; y++) {
        const uint32_t *got = image_row(actual, y), *wanted = image_row(expected, y);
        if (!memcmp(got, wanted, (size_t)actual->w * sizeof *got))
            continue;
        int32_t x = 0;
        while (got[x] == wanted[x])
            x++;
        fail_msg("the pixel at (%d, %d) is %08x, not %08x", x, y, got[x], wanted[x]);
    }
}
