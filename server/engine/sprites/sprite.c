#include "engine/sprites/sprite.h"

#include <math.h>
#include <stdlib.h>

struct shared_string *shared_string_allocate(size_t size) {
    struct shared_string *string = calloc(1, sizeof *string + size);
    if (string) {
        atomic_init(&string->references, 1);
        string->size = (uint32_t)size;
    }
    return string;
}

struct shared_string *shared_string_create(struct text text) {
    struct shared_string *string = shared_string_allocate(text.size);
    if (string)
        memcpy(string->bytes, text.bytes, text.size);
    return string;
}

struct shared_string *shared_string_ref(struct shared_string *string) {
    if (string)
        atomic_fetch_add(&string->references, 1);
    return string;
}

void shared_string_unref(struct shared_string *string) {
    if (string && atomic_fetch_sub(&string->references, 1) == 1)
        free(string);
}

struct sprite_image *sprite_image_create(struct text name, const struct image *pixels,
                                         const isobake_tile *anchor) {
    struct sprite_image *image = calloc(1, sizeof *image);
    if (!image)
        return NULL;
    isobake_tile at = anchor ? *anchor : (isobake_tile){pixels->w / 2, pixels->h};
    atomic_init(&image->references, 1);
    image->name = shared_string_create(name);
    image->art = art_create(pixels, -at.x, -at.y);
    image->centred = anchor != NULL;
    if (image->name && image->art)
        return image;
    sprite_image_unref(image);
    return NULL;
}

struct sprite_image *sprite_image_ref(struct sprite_image *image) {
    atomic_fetch_add(&image->references, 1);
    return image;
}

void sprite_image_unref(struct sprite_image *image) {
    if (!image || atomic_fetch_sub(&image->references, 1) != 1)
        return;
    shared_string_unref(image->name);
    art_unref(image->art);
    free(image);
}

static int64_t nearest(double value) {
    return (int64_t)floor(value + 0.5);
}

/* Its sides are rounded apart from its place, so that it keeps its shape as it moves. */
static struct sprite_placement place_box(const struct sprite *sprite, double half_w,
                                         double half_h) {
    struct cuboid cuboid = {
        (int32_t)nearest(sprite->w * half_w), (int32_t)nearest(sprite->w * half_h),
        (int32_t)nearest(sprite->d * half_w), (int32_t)nearest(sprite->d * half_h), sprite->height};
    int64_t left = nearest((sprite->x - sprite->y) * half_w) - cuboid.y_across;
    int64_t top = nearest((sprite->x + sprite->y) * half_h) - sprite->height - sprite->z;
    return (struct sprite_placement){.reach = box_moved(cuboid_box(cuboid), left, top),
                                     .cuboid = cuboid};
}

struct sprite_placement sprite_place(const struct sprite *sprite, const struct map_def *def) {
    double half_w = def->grid.tile_w / 2.0, half_h = def->grid.tile_h / 2.0;
    if (sprite->kind == SPRITE_BOX)
        return place_box(sprite, half_w, half_h);

    struct sprite_placement placement = {0};
    double middle = (sprite->x - sprite->y + (sprite->w - sprite->d) / 2) * half_w;
    double forward = sprite->w + sprite->d;
    if (sprite->kind == SPRITE_IMAGE) {
        placement.reach = art_box(sprite->image->art);
        forward /= sprite->image->centred ? 2 : 1;
    } else if (tileset_find(&def->tileset, sprite->cell)) {
        placement.animation = tileset_animation(&def->tileset, sprite->cell);
        placement.reach = placement.animation->extent.box;
        middle -= half_w;
    }
    placement.x = nearest(middle);
    placement.y = nearest((sprite->x + sprite->y + forward) * half_h) - sprite->z;
    placement.reach = box_moved(placement.reach, placement.x, placement.y);
    return placement;
}
