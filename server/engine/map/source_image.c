#include "engine/map/source_image.h"

#include "base/list.h"

#include <stdlib.h>

/* Images have odd keys and art has even ones in the same set, so a hash collision cannot confuse
 * the two. */
static uint64_t odd(uint64_t key) {
    return key | 1;
}

static struct shared_image *image_of(struct shared_item *item) {
    return item ? container_of(item, struct shared_image, shared) : NULL;
}

struct shared_image *shared_image_create(struct shared_set *set, uint64_t key, struct image image) {
    struct shared_image *own = malloc(sizeof *own);
    if (!own) {
        image_finish(&image);
        return NULL;
    }
    *own = (struct shared_image){{.references = 1}, image};
    size_t bytes = (size_t)image.w * (size_t)image.h * sizeof(uint32_t);
    struct shared_image *known = image_of(shared_set_offer(set, &own->shared, odd(key), bytes));
    if (known)
        shared_image_unref(own);
    return known ? known : own;
}

struct shared_image *shared_image_find(struct shared_set *set, uint64_t key) {
    return image_of(shared_set_find(set, odd(key)));
}

void shared_image_unref(struct shared_image *image) {
    if (!image || !shared_item_unref(&image->shared))
        return;
    image_finish(&image->image);
    free(image);
}
