#include "engine/tiled/map_picture.h"

#include "engine/raster/bake.h"

#include <stdlib.h>

static bool paint_squares(struct baker *baker, uint32_t *square, const struct map *map,
                          struct box box, struct image *image, struct fault *fault) {
    struct draw_params params = draw_params_default(map->def);
    uint32_t background = pixel_premultiply(map->def->background);
    for (int64_t top = box.y0; top < box.y1; top += CHUNK_SIZE) {
        for (int64_t left = box.x0; left < box.x1; left += CHUNK_SIZE) {
            struct box part =
                box_intersection(box, (struct box){left, top, left + CHUNK_SIZE, top + CHUNK_SIZE});
            if (!bake_box(baker, map, &params, part, square, fault))
                return false;
            for (int64_t y = 0; y < part.y1 - top; y++)
                for (int64_t x = 0; x < part.x1 - left; x++)
                    image_row(image, top - box.y0 + y)[left - box.x0 + x] =
                        pixel_over(square[y * CHUNK_SIZE + x], background);
        }
    }
    return true;
}

bool paint_map_picture(const struct map *map, struct box box, struct image *image,
                       struct fault *fault) {
    struct baker *baker = baker_create();
    uint32_t *square = aligned_alloc(CHUNK_ALIGNMENT, CHUNK_BYTES);
    bool ok =
        image_init(image, (int32_t)(box.x1 - box.x0), (int32_t)(box.y1 - box.y0)) && baker && square
            ? paint_squares(baker, square, map, box, image, fault)
            : fail_no_memory(fault);
    free(square);
    baker_destroy(baker);
    return ok;
}
