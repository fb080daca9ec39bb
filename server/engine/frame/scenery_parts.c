#include "engine/frame/scenery_parts.h"

#include "base/hash.h"

#include <xxhash.h>

enum { MAX_PARTS = 8192, MAX_PIXELS = 16 << 20 };

static uint64_t stamp_of(uint64_t hash) {
    return hash >> 11 | 1;
}

/* Sets `*is_new` if the part is to be sent. False without memory. */
static bool admit(struct scenery_parts *parts, uint64_t stamp, size_t pixels, bool *is_new) {
    *is_new = false;
    if (stamp_set_has(parts->have, stamp) || parts->count == MAX_PARTS ||
        (parts->pixels && pixels && parts->pixels + pixels > MAX_PIXELS))
        return true;
    if (!parts->count && !stamp_set_init(&parts->listed, MAX_PARTS, parts->task))
        return false;
    *is_new = stamp_set_add(&parts->listed, stamp);
    parts->count += *is_new;
    parts->pixels += *is_new ? pixels : 0;
    return true;
}

struct listed_bytes *scenery_parts_new_list(struct scenery_parts *parts, size_t size) {
    struct listed_bytes *list = task_new_array(parts->task, 1, sizeof *list + size);
    if (list)
        *list = (struct listed_bytes){.size = size};
    return list;
}

uint64_t scenery_parts_add_list(struct scenery_parts *parts, struct listed_bytes *list) {
    bool is_new;
    list->stamp = stamp_of(XXH3_64bits_withSeed(list->bytes, list->size, list->is_terrain));
    if (!admit(parts, list->stamp, 0, &is_new))
        return 0;
    if (is_new) {
        list->next = parts->lists;
        parts->lists = list;
    }
    return list->stamp;
}

/* A whole piece of art gets the same stamp as in a reply to `frame`. */
uint64_t scenery_image_stamp(const struct art *art, struct box part, uint32_t tint,
                             enum image_role role) {
    uint64_t hash = hash_with(art->hash, tint);
    const int64_t details[] = {part.x0, part.y0, part.x1, part.y1, role};
    bool is_plain = role == IMAGE_ART && box_encloses(part, art_box(art));
    return stamp_of(is_plain ? hash : XXH3_64bits_withSeed(details, sizeof details, hash));
}

uint64_t scenery_parts_add_image(struct scenery_parts *parts, const struct art *art,
                                 struct box part, uint32_t tint, enum image_role role) {
    uint64_t stamp = scenery_image_stamp(art, part, tint, role);
    struct image image =
        image_crop(&art->image, (int32_t)part.x0 - art->x, (int32_t)part.y0 - art->y,
                   (int32_t)(part.x1 - part.x0), (int32_t)(part.y1 - part.y0));
    bool is_new;
    if (!admit(parts, stamp, (size_t)image.w * (size_t)image.h, &is_new))
        return 0;
    if (!is_new)
        return stamp;
    struct listed_image *listed = task_new_array(parts->task, 1, sizeof *listed);
    if (!listed)
        return 0;
    *listed = (struct listed_image){parts->images, stamp, image, tint, role};
    parts->images = listed;
    return stamp;
}

bool listed_image_encode(const struct listed_image *listed, enum pixel_format format,
                         uint8_t **bytes, size_t *size, struct fault *fault) {
    const struct image *plain = &listed->image;
    if (listed->tint == PIXEL_WHITE)
        return encode_image(plain, format, 0, bytes, size, fault);

    struct image tinted;
    if (!image_init(&tinted, plain->w, plain->h))
        return fail_no_memory(fault);
    for (int32_t y = 0; y < plain->h; y++)
        for (int32_t x = 0; x < plain->w; x++)
            image_row(&tinted, y)[x] = pixel_tint(image_row(plain, y)[x], listed->tint);
    bool ok = encode_image(&tinted, format, 0, bytes, size, fault);
    image_finish(&tinted);
    return ok;
}
