#include "engine/sprites/sprite.h"

#include <math.h>
#include <stdlib.h>

struct label *label_allocate(size_t size) {
    struct label *label = calloc(1, sizeof *label + size);
    if (label) {
        atomic_init(&label->references, 1);
        label->size = (uint32_t)size;
    }
    return label;
}

struct label *label_create(struct text text) {
    struct label *label = label_allocate(text.size);
    if (label)
        memcpy(label->bytes, text.bytes, text.size);
    return label;
}

struct label *label_ref(struct label *label) {
    if (label)
        atomic_fetch_add(&label->references, 1);
    return label;
}

void label_unref(struct label *label) {
    if (label && atomic_fetch_sub(&label->references, 1) == 1)
        free(label);
}

struct sprite_image *sprite_image_create(struct text name, const struct image *pixels,
                                         const isobake_tile *anchor) {
    struct sprite_image *image = calloc(1, sizeof *image);
    if (!image)
        return NULL;
    isobake_tile at = anchor ? *anchor : (isobake_tile){pixels->w / 2, pixels->h};
    atomic_init(&image->references, 1);
    image->name = label_create(name);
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
    label_unref(image->name);
    art_unref(image->art);
    free(image);
}

static int64_t nearest(double value) {
    return (int64_t)floor(value + 0.5);
}

/* Its sides are rounded apart from its place, so that it keeps its shape as it moves. */
static struct stance box_stance(const struct sprite *sprite, double half_w, double half_h) {
    struct cuboid cuboid = {
        (int32_t)nearest(sprite->w * half_w), (int32_t)nearest(sprite->w * half_h),
        (int32_t)nearest(sprite->d * half_w), (int32_t)nearest(sprite->d * half_h), sprite->height};
    int64_t left = nearest((sprite->x - sprite->y) * half_w) - cuboid.y_across;
    int64_t top = nearest((sprite->x + sprite->y) * half_h) - sprite->height - sprite->z;
    return (struct stance){.reach = box_moved(cuboid_box(cuboid), left, top), .cuboid = cuboid};
}

struct stance sprite_stance(const struct sprite *sprite, const struct plan *plan) {
    double half_w = plan->grid.tile_w / 2.0, half_h = plan->grid.tile_h / 2.0;
    if (sprite->kind == SPRITE_BOX)
        return box_stance(sprite, half_w, half_h);

    struct stance stance = {0};
    double middle = (sprite->x - sprite->y + (sprite->w - sprite->d) / 2) * half_w;
    double forward = sprite->w + sprite->d;
    if (sprite->kind == SPRITE_IMAGE) {
        stance.reach = art_box(sprite->image->art);
        forward /= sprite->image->centred ? 2 : 1;
    } else if (tileset_find(&plan->tileset, sprite->cell)) {
        stance.look = tileset_look(&plan->tileset, sprite->cell);
        stance.reach = stance.look->extent.box;
        middle -= half_w;
    }
    stance.x = nearest(middle);
    stance.y = nearest((sprite->x + sprite->y + forward) * half_h) - sprite->z;
    stance.reach = box_moved(stance.reach, stance.x, stance.y);
    return stance;
}
