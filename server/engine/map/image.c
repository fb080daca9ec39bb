#include "engine/map/image.h"

#include <stdlib.h>

bool image_init(struct image *image, int32_t w, int32_t h) {
    /* One spare pixel keeps an empty image from looking like a failure. */
    *image = (struct image){calloc((size_t)w * (size_t)h + 1, sizeof(uint32_t)), w, h, (size_t)w};
    return image->pixels != NULL;
}

void image_finish(struct image *image) {
    free(image->pixels);
    *image = (struct image){0};
}
