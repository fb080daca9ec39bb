#include "client/scenery_parts.h"

#include "scene/held_list.h"
#include "scene/ink_mask.h"
#include "scene/terrain_block.h"

enum { MAX_IMAGE_SIDE = 1 << 16 };

struct part_reader {
    struct picture_cache *cache;
    const struct reply *reply;
    struct fault *fault;
};

typedef bool part_function(struct part_reader *reader, const wire_value *item, uint64_t stamp);

static bool add_list(struct part_reader *reader, const wire_value *item, uint64_t stamp) {
    struct text bytes;
    return wire_as_bin(wire_find(item, "bytes"), "bytes", &bytes, reader->fault) &&
           held_list_add(reader->cache, stamp, bytes, reader->fault) &&
           held_list_use(reader->cache, stamp);
}

static bool add_terrain(struct part_reader *reader, const wire_value *item, uint64_t stamp) {
    struct text bytes;
    struct terrain_block block;
    if (!wire_as_bin(wire_find(item, "bytes"), "bytes", &bytes, reader->fault) ||
        !terrain_block_read(&block, bytes, reader->fault))
        return false;
    struct cached_part *part =
        picture_cache_add_data(reader->cache, stamp, PART_TERRAIN, sizeof block, reader->fault);
    return part && memcpy(part->data, &block, sizeof block);
}

static bool add_bytes(struct part_reader *reader, const isobake_picture *image, enum part_kind kind,
                      struct text bytes) {
    struct cached_part *part =
        picture_cache_add_data(reader->cache, image->stamp, kind, bytes.size, reader->fault);
    if (!part)
        return false;
    memcpy(part->data, bytes.bytes, bytes.size);
    part->area = (isobake_area){0, 0, image->w, image->h};
    part->mask = kind == PART_MASK ? part->data : NULL;
    return true;
}

static bool add_image(struct part_reader *reader, const wire_value *item, uint64_t stamp) {
    struct fault *fault = reader->fault;
    const wire_value *mask_field = wire_find(item, "mask");
    isobake_picture image = {.stamp = stamp};
    struct text mask = {0};
    bool is_sheet = false;
    if (!reply_int32(item, "w", 1, MAX_IMAGE_SIDE, &image.w, fault) ||
        !reply_int32(item, "h", 1, MAX_IMAGE_SIDE, &image.h, fault) ||
        !wire_optional_bool(item, "sheet", &is_sheet, fault) ||
        !reply_format(&(struct reply){.body = item}, &image.format, fault) ||
        !reply_pixels(reader->reply, item, &image, fault) ||
        (mask_field && !wire_as_bin(mask_field, "mask", &mask, fault)))
        return false;
    if (mask_field ? mask.size != ink_mask_bytes(image.w, image.h) : !image.pixels)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "a mask does not match its image");
    if (!image.pixels)
        return add_bytes(reader, &image, PART_MASK, mask);
    if (is_sheet && image.format == ISOBAKE_RGBA)
        return add_bytes(reader, &image, PART_SHEET,
                         (struct text){image.pixels, image.pixels_size});
    return picture_cache_add_image(reader->cache, &image, mask.bytes, fault) != NULL;
}

static bool add_chunk(struct part_reader *reader, const wire_value *item, uint64_t stamp) {
    isobake_picture picture = {stamp, ISOBAKE_CHUNK_SIZE, .h = ISOBAKE_CHUNK_SIZE};
    return reply_format(reader->reply, &picture.format, reader->fault) &&
           reply_pixels(reader->reply, item, &picture, reader->fault) &&
           (!picture.pixels || picture_cache_add(reader->cache, &picture, reader->fault));
}

/* Calls `add` for each member of the list whose stamp is not held, and marks the others as used. */
static bool add_each(struct part_reader *reader, const char *key, part_function *add,
                     struct fault *trouble) {
    const wire_value *field = wire_find(reader->reply->body, key);
    struct wire_list list = {0};
    if (field && !wire_as_list(field, key, &list, reader->fault))
        return false;
    for (size_t i = 0; i < list.count; i++) {
        int64_t stamp = 0;
        if (!wire_optional_int(&list.items[i], "stamp", 0, MAX_SAFE_INTEGER, &stamp, reader->fault))
            return false;
        if (!stamp || picture_cache_touch(reader->cache, (uint64_t)stamp) || !add ||
            add(reader, &list.items[i], (uint64_t)stamp))
            continue;
        if (reader->fault->status == ISOBAKE_BAD_REQUEST)
            return false;
        *trouble = *reader->fault;
    }
    return true;
}

/* The held parts that the reply names are marked as used first, so that adding the new ones does
 * not evict them. */
bool add_scenery_parts(struct picture_cache *cache, const struct reply *reply,
                       struct fault *trouble, struct fault *fault) {
    struct part_reader reader = {cache, reply, fault};
    return add_each(&reader, "chunks", NULL, trouble) &&
           add_each(&reader, "sheets", NULL, trouble) &&
           add_each(&reader, "lists", add_list, trouble) &&
           add_each(&reader, "terrain_lists", add_terrain, trouble) &&
           add_each(&reader, "images", add_image, trouble) &&
           add_each(&reader, "chunks", add_chunk, trouble);
}
