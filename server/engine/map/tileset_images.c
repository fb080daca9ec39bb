/* The images of a tileset, which are read when first needed. */
#include "engine/map/tileset.h"

#include <stdlib.h>

void tileset_add_image(struct tileset *set, struct source_image *source) {
    source->next = set->images;
    set->images = source;
    set->bytes += sizeof *source;
}

static size_t pixel_count(const struct source_image *source) {
    return (size_t)source->w * (size_t)source->h;
}

static bool has_room_for(const struct tileset *set, const struct source_image *source,
                         struct fault *fault) {
    return set->image_pixels + pixel_count(source) <= TILESET_MAX_IMAGE_PIXELS ||
           FAIL(fault, ISOBAKE_TOO_LARGE,
                "the images that the map uses have more than %d pixels in all",
                TILESET_MAX_IMAGE_PIXELS);
}

/* Takes over the reference. */
static void publish_pixels(struct tileset *set, struct source_image *source,
                           struct shared_image *pixels) {
    if (!atomic_compare_exchange_strong(&source->pixels, &(struct shared_image *){NULL}, pixels)) {
        shared_image_unref(pixels); /* another thread was quicker */
        return;
    }
    set->image_pixels += pixel_count(source);
    tileset_count_art(set, pixel_count(source) * sizeof(uint32_t));
}

struct source_image *tileset_add_pixels(struct tileset *set, struct shared_image *pixels,
                                        struct fault *fault) {
    struct source_image *source = pixels ? malloc(sizeof *source) : NULL;
    if (source) {
        *source = (struct source_image){.w = pixels->image.w, .h = pixels->image.h};
        tileset_add_image(set, source);
    }
    if (source ? has_room_for(set, source, fault) : fail_no_memory(fault)) {
        publish_pixels(set, source, pixels);
        return source;
    }
    shared_image_unref(pixels);
    return NULL;
}

bool tileset_read_image(struct tileset *set, struct source_image *source, struct image *image,
                        struct fault *fault) {
    if (!source->pixels) {
        struct shared_image *pixels =
            has_room_for(set, source, fault) ? source->read(source, set->shared, fault) : NULL;
        if (!pixels)
            return false;
        publish_pixels(set, source, pixels);
    }
    *image = atomic_load(&source->pixels)->image;
    return true;
}

bool tile_read_image(struct tileset *set, const struct tile *tile, struct image *image,
                     struct fault *fault) {
    if (!tileset_read_image(set, tile->source, image, fault))
        return false;
    *image = image_crop(image, tile->source_x, tile->source_y, tile->image.w, tile->image.h);
    return true;
}
