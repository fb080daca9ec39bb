#include "client/placed_sprites.h"

#include "base/array.h"
#include "geometry/zoom.h"

#include <isobake/sprites.h>

#include <stdlib.h>

enum { MAX_SPRITES = 1 << 20, MAX_OFFSET = 1 << 29, MAX_IMAGE_SIDE = 1 << 16, CORNERS = 4 };

struct placed_sprite {
    isobake_sprite_blit blit;
    isobake_rect world;
    int64_t stamp; /* 0 for a box */
    isobake_face faces[ISOBAKE_BOX_FACES];
    isobake_point shape[ISOBAKE_BOX_FACES][CORNERS]; /* as shares of the target */
};

void placed_sprites_finish(struct placed_sprites *sprites) {
    free(sprites->items);
    free(sprites->images);
    free(sprites->strings);
}

static bool read_numbers(const wire_value *map, const char *key, double *out, size_t count,
                         struct fault *fault) {
    struct wire_list list;
    if (!wire_as_list(wire_find(map, key), key, &list, fault) || list.count != count)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "%s must be %zu numbers", key, count);
    for (size_t i = 0; i < count; i++)
        if (!wire_as_finite(&list.items[i], key, &out[i], fault))
            return false;
    return true;
}

static double within(double value, double start, double length) {
    return fmin(fmax(value, start), start + length);
}

static bool read_faces(const wire_value *item, struct placed_sprite *sprite, struct fault *fault) {
    isobake_area target = sprite->blit.target;
    struct wire_list faces;
    if (!wire_as_list(wire_find(item, "faces"), "faces", &faces, fault) ||
        faces.count != ISOBAKE_BOX_FACES)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "a sprite must have a stamp or three faces");
    for (size_t i = 0; i < faces.count; i++) {
        double points[2 * CORNERS];
        uint32_t color;
        if (!wire_as_color(wire_find(&faces.items[i], "color"), "color", &color, fault) ||
            !read_numbers(&faces.items[i], "points", points, COUNT_OF(points), fault))
            return false;
        for (int j = 0; j < CORNERS; j++) {
            isobake_point point = {within(points[2 * j], target.x, target.w),
                                   within(points[2 * j + 1], target.y, target.h)};
            sprite->faces[i].rgba[j] = (uint8_t)(color >> 8 * j);
            sprite->faces[i].points[j] = point;
            sprite->shape[i][j] =
                (isobake_point){(point.x - target.x) / target.w, (point.y - target.y) / target.h};
        }
    }
    sprite->blit.faces = sprite->faces;
    return true;
}

static size_t string_size(const wire_value *value) {
    return value && value->type == MSGPACK_OBJECT_STR ? (size_t)value->via.str.size + 1 : 0;
}

/* Copies a string into `strings`, where room was reserved. Null if the value is no string. */
static const char *keep_string(struct placed_sprites *sprites, const wire_value *value) {
    size_t size = string_size(value);
    if (!size)
        return NULL;
    char *kept = memcpy(sprites->strings + sprites->string_bytes, value->via.str.ptr, size - 1);
    kept[size - 1] = '\0';
    sprites->string_bytes += size;
    return kept;
}

static bool read_sprite(struct placed_sprites *sprites, const wire_value *item,
                        struct placed_sprite *sprite, struct fault *fault) {
    isobake_sprite_blit *blit = &sprite->blit;
    double world[4];
    *blit = (isobake_sprite_blit){.id.name = keep_string(sprites, wire_find(item, "id")),
                                  .layer = keep_string(sprites, wire_find(item, "layer")),
                                  .rgba = {255, 255, 255, 255}};
    sprite->stamp = 0;
    if ((!blit->id.name && !reply_int(item, "id", INT64_MIN, INT64_MAX, &blit->id.number, fault)) ||
        !reply_int32(item, "x", -MAX_OFFSET, MAX_OFFSET, &blit->target.x, fault) ||
        !reply_int32(item, "y", -MAX_OFFSET, MAX_OFFSET, &blit->target.y, fault) ||
        !reply_int32(item, "w", 1, MAX_OFFSET, &blit->target.w, fault) ||
        !reply_int32(item, "h", 1, MAX_OFFSET, &blit->target.h, fault) ||
        !read_numbers(item, "world", world, COUNT_OF(world), fault) ||
        !wire_optional_int(item, "stamp", 1, MAX_SAFE_INTEGER, &sprite->stamp, fault))
        return false;
    sprite->world = (isobake_rect){world[0], world[1], world[2], world[3]};
    return sprite->stamp || read_faces(item, sprite, fault);
}

static bool read_sprites(struct placed_sprites *sprites, const wire_value *field,
                         struct fault *fault) {
    struct wire_list list = {0};
    size_t bytes = 0;
    if (field && !wire_as_list(field, "sprites", &list, fault))
        return false;
    for (size_t i = 0; i < list.count; i++)
        bytes += string_size(wire_find(&list.items[i], "id")) +
                 string_size(wire_find(&list.items[i], "layer"));
    if (list.count > MAX_SPRITES)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "no frame has %zu sprites", list.count);
    if (!ARRAY_RESERVE(sprites->strings, sprites->string_capacity, bytes) ||
        !ARRAY_RESERVE(sprites->items, sprites->capacity, list.count))
        return fail_no_memory(fault);
    sprites->string_bytes = 0;
    sprites->count = list.count;
    for (size_t i = 0; i < list.count; i++)
        if (!read_sprite(sprites, &list.items[i], &sprites->items[i], fault))
            return false;
    return true;
}

static bool read_images(struct placed_sprites *sprites, const struct reply *reply,
                        struct fault *fault) {
    const wire_value *field = wire_find(reply->body, "images");
    struct wire_list list = {0};
    if (field && !wire_as_list(field, "images", &list, fault))
        return false;
    if (list.count > sprites->count)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "there are more images than sprites");
    if (!ARRAY_RESERVE(sprites->images, sprites->image_capacity, list.count))
        return fail_no_memory(fault);
    sprites->image_count = list.count;
    for (size_t i = 0; i < list.count; i++) {
        const wire_value *item = &list.items[i];
        isobake_picture *image = &sprites->images[i];
        int64_t stamp;
        *image = (isobake_picture){0};
        if (!reply_int(item, "stamp", 1, MAX_SAFE_INTEGER, &stamp, fault) ||
            !reply_int32(item, "w", 1, MAX_IMAGE_SIDE, &image->w, fault) ||
            !reply_int32(item, "h", 1, MAX_IMAGE_SIDE, &image->h, fault) ||
            !reply_format(&(struct reply){.body = item}, &image->format, fault) ||
            !reply_pixels(reply, item, image, fault))
            return false;
        image->stamp = (uint64_t)stamp;
    }
    return true;
}

bool placed_sprites_read(struct placed_sprites *sprites, const struct reply *reply,
                         isobake_frame *frame, struct fault *fault) {
    return wire_optional_bool(reply->body, "sprites_thinned", &frame->sprites_thinned, fault) &&
           wire_optional_bool(reply->body, "sorted_baked", &frame->sorted_baked, fault) &&
           read_sprites(sprites, wire_find(reply->body, "sprites"), fault) &&
           read_images(sprites, reply, fault);
}

void placed_sprites_use(struct placed_sprites *sprites, struct picture_cache *cache) {
    for (size_t i = 0; i < sprites->count; i++) {
        struct placed_sprite *sprite = &sprites->items[i];
        sprite->blit.picture =
            sprite->stamp ? picture_cache_use(cache, (uint64_t)sprite->stamp) : NULL;
    }
}

bool placed_sprites_add(struct placed_sprites *sprites, struct picture_cache *cache,
                        isobake_frame *frame, struct fault *fault) {
    bool all_kept = true;
    for (size_t i = 0; i < sprites->image_count; i++) {
        const isobake_picture *image = &sprites->images[i];
        if (image->pixels && !picture_cache_use(cache, image->stamp))
            all_kept &= picture_cache_add_image(cache, image, NULL, fault) != NULL;
    }
    if (sprites->image_count)
        placed_sprites_use(sprites, cache);
    for (size_t i = 0; i < sprites->count; i++)
        frame->complete &= sprites->items[i].blit.picture || sprites->items[i].blit.faces;
    return all_kept;
}

/* Along one axis. A sprite that is off the screen gets no length. */
static void place(double start, double length, double zoom, double origin, double size,
                  int32_t *target_start, int32_t *target_length) {
    double from = zoomed_edge(start, zoom) - origin;
    double to = fmax(zoomed_edge(start + length, zoom) - origin, from + 1);
    bool is_seen = size > 0 && to > 0 && from < size && from > -MAX_OFFSET && to < MAX_OFFSET;
    *target_start = is_seen ? (int32_t)from : 0;
    *target_length = is_seen ? (int32_t)(to - from) : 0;
}

void placed_sprites_place(struct placed_sprites *sprites, double zoom, isobake_rect screen) {
    for (size_t i = 0; i < sprites->count; i++) {
        struct placed_sprite *sprite = &sprites->items[i];
        isobake_area *target = &sprite->blit.target;
        place(sprite->world.x, sprite->world.w, zoom, screen.x, screen.w, &target->x, &target->w);
        place(sprite->world.y, sprite->world.h, zoom, screen.y, screen.h, &target->y, &target->h);
        for (int face = 0; !sprite->stamp && face < ISOBAKE_BOX_FACES; face++)
            for (int j = 0; j < CORNERS; j++)
                sprite->faces[face].points[j] =
                    (isobake_point){target->x + round(sprite->shape[face][j].x * target->w),
                                    target->y + round(sprite->shape[face][j].y * target->h)};
    }
}

void placed_sprites_list(struct placed_sprites *sprites, isobake_frame *frame) {
    frame->sprites = NULL;
    frame->sprite_count = 0;
    for (size_t i = sprites->count; i-- > 0;) {
        isobake_sprite_blit *blit = &sprites->items[i].blit;
        if (blit->picture)
            blit->source = (isobake_area){0, 0, blit->picture->w, blit->picture->h};
        if ((blit->picture || blit->faces) && blit->target.w && blit->target.h) {
            blit->next = frame->sprites;
            frame->sprites = blit;
            frame->sprite_count++;
        }
    }
}
