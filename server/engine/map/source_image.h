/* A picture that tiles are cut from. Its size is known from the start, but its pixels are read only
 * when something needs them, so a map's memory follows the art that it uses. Any thread. */
#pragma once

#include "base/fault.h"
#include "base/text.h"
#include "engine/map/image.h"
#include "util/shared_set.h"

/* Pixels that many maps may hold. */
struct shared_image {
    struct shared_item shared;
    struct image image;
};

/* Takes over the image's pixels, even on failure. Where `set` has an image under the key, this
 * gives that one instead. Null without memory. */
struct shared_image *shared_image_create(struct shared_set *set, uint64_t key, struct image image);
struct shared_image *shared_image_find(struct shared_set *set, uint64_t key);
void shared_image_unref(struct shared_image *image);

/* The bytes of an image file that came inside a map, which many maps may hold. */
struct encoded_image {
    struct shared_item shared;
    size_t size;
    char bytes[];
};

/* Copies the bytes, unless `set` has them already. Null without memory. */
struct encoded_image *encoded_image_create(struct shared_set *set, struct text bytes);
void encoded_image_unref(struct encoded_image *image);

/* It is the first member of a larger allocation, which holds whatever `read` needs and is freed
 * with it. */
struct source_image {
    struct source_image *next; /* of its tileset, which owns it */
    int32_t w, h;
    /* A new reference to the pixels, or null. */
    struct shared_image *(*read)(const struct source_image *source, struct shared_set *set,
                                 struct fault *fault);
    _Atomic(struct shared_image *) pixels; /* null until they are read */
    struct encoded_image *encoded;         /* a reference, if `read` has no file to read */
};
