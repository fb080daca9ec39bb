#include "support/pictures.h"

#include "engine/codecs/decode.h"
#include "engine/raster/bake.h"
#include "support/daemon.h"
#include "support/testing.h"

#include <stdlib.h>

struct image picture_of_map(const struct map *map, const struct draw_params *params,
                            struct box box) {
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
            assert_ok(bake_box(baker, map, params, part, pixels, &fault), fault);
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
    size_t size;
    char *bytes = file_contents(path, &size);
    struct image picture;
    struct fault fault;
    assert_ok(decode_image(bytes, size, IMAGE_MAX_PIXELS, &picture, &fault), fault);
    free(bytes);
    return picture;
}
