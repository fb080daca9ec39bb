/* The lists and images of one reply that its client lacks, each of them once. It lives in a task's
 * memory, and any thread that runs the task may use it. */
#pragma once

#include "engine/codecs/encode.h"
#include "engine/frame/stamp_set.h"
#include "engine/map/art.h"

struct listed_bytes {
    struct listed_bytes *next;
    uint64_t stamp;
    bool is_terrain;
    size_t size;
    uint8_t bytes[];
};

enum image_role {
    IMAGE_ART,
    IMAGE_MASK,  /* only says where the art has ink */
    IMAGE_SHEET, /* a named image, which the client cuts into frames */
};

struct listed_image {
    struct listed_image *next;
    uint64_t stamp;
    struct image image; /* of art that must outlive the task's steps */
    uint32_t tint;
    enum image_role role;
};

/* Zero all but `task` and `have` to start. */
struct scenery_parts {
    struct task *task;
    const struct stamp_set *have;

    struct listed_bytes *lists;
    struct listed_image *images;
    size_t count, pixels;
    struct stamp_set listed;
};

/* Room for a list that is about to be written. Null without memory. */
struct listed_bytes *scenery_parts_new_list(struct scenery_parts *parts, size_t size);

/* Each gives the part's stamp, or 0 without memory. Beyond what one reply may carry a part is left
 * out, and the client asks again. */
uint64_t scenery_parts_add_list(struct scenery_parts *parts, struct listed_bytes *list);

/* `part` is measured from the art's anchor, and lies within art_box(). */
uint64_t scenery_parts_add_image(struct scenery_parts *parts, const struct art *art,
                                 struct box part, uint32_t tint, enum image_role role);

/* The stamp that scenery_parts_add_image() would give, without adding the image. */
uint64_t scenery_image_stamp(const struct art *art, struct box part, uint32_t tint,
                             enum image_role role);

/* Encodes the image, with its tint. The caller frees `*bytes`. */
bool listed_image_encode(const struct listed_image *listed, enum pixel_format format,
                         uint8_t **bytes, size_t *size, struct fault *fault);
