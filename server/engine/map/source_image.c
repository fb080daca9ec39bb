#include "engine/map/source_image.h"

#include "base/list.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

/* Art has even keys in the same set. The low bits tell the kinds apart, so a hash collision cannot
 * confuse them. */
enum kind { PIXELS = 1, ENCODED = 3 };

static uint64_t key_of(enum kind kind, uint64_t hash) {
    return (hash & ~UINT64_C(3)) | kind;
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
    struct shared_image *known =
        image_of(shared_set_offer(set, &own->shared, key_of(PIXELS, key), bytes));
    if (known)
        shared_image_unref(own);
    return known ? known : own;
}

struct shared_image *shared_image_find(struct shared_set *set, uint64_t key) {
    return image_of(shared_set_find(set, key_of(PIXELS, key)));
}

void shared_image_unref(struct shared_image *image) {
    if (!image || !shared_item_unref(&image->shared))
        return;
    image_finish(&image->image);
    free(image);
}

struct encoded_image *encoded_image_create(struct shared_set *set, struct text bytes) {
    struct encoded_image *own = malloc(sizeof *own + bytes.size);
    if (!own)
        return NULL;
    *own = (struct encoded_image){{.references = 1}, bytes.size};
    if (bytes.size)
        memcpy(own->bytes, bytes.bytes, bytes.size);
    uint64_t key = key_of(ENCODED, XXH3_64bits(own->bytes, own->size));
    struct shared_item *known = shared_set_offer(set, &own->shared, key, own->size);
    if (!known)
        return own;
    encoded_image_unref(own);
    return container_of(known, struct encoded_image, shared);
}

void encoded_image_unref(struct encoded_image *image) {
    if (image && shared_item_unref(&image->shared))
        free(image);
}
