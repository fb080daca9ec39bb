/* A sprite as it lies on a screen: stretched art, or a shaded box. Any thread. */
#pragma once

#include "engine/map/art.h"
#include "engine/raster/kernels.h"
#include "geometry/sprite_sheet.h"

struct screen_sprite {
    struct box box;        /* on the screen; never empty */
    const struct art *art; /* null for a cuboid */
    uint32_t color;        /* a layer's tint, premultiplied; or a cuboid's top, not premultiplied */
    uint32_t dimming;      /* art is then multiplied by the complement of this, so 0 leaves it */
    struct image_part source; /* of the art's image; empty for all of it */
    bool flip;
    uint8_t shift; /* if not 0, it shows every 2^shift-th pixel from the corner of `source` on */
    struct cuboid cuboid;
    uint64_t hash; /* of all the above, once screen_sprite_hash() has set it */
};

void screen_sprite_hash(struct screen_sprite *sprite);

/* Adds a sprite's hash to that of those behind it. It is well mixed already, so one multiplication
 * is enough to make the order count. */
static inline uint64_t hash_in_order(uint64_t behind, uint64_t hash) {
    return (behind ^ behind >> 29) * UINT64_C(0x9e3779b97f4a7c15) + hash;
}

/* The part of its art that it shows, before it is tinted or mirrored. */
static inline struct image screen_sprite_image(const struct screen_sprite *sprite) {
    struct image_part part = sprite->source;
    return part.w ? image_crop(&sprite->art->image, part.x, part.y, part.w, part.h)
                  : sprite->art->image;
}

/* Multiplies it by a colour that is not premultiplied. */
void screen_sprite_multiply(struct screen_sprite *sprite, uint32_t color);

/* Tints and mirrors a row of that image. `out` may not overlap it. */
void screen_sprite_style_row(const struct screen_sprite *sprite, const struct kernels *kernels,
                             uint32_t *out, const uint32_t *pixels, size_t count);

/* A cuboid's top, left side and right side on the screen. */
static inline void screen_sprite_faces(const struct screen_sprite *sprite,
                                       struct face faces[CUBOID_FACES]) {
    cuboid_faces(sprite->cuboid, sprite->box, sprite->color, faces);
}

/* A part of a screen to paint on. */
struct render_target {
    const struct kernels *kernels;
    struct image image;
    int64_t left, top; /* the image's place on the screen */
    bool smooth;

    /* The image lies in a buffer with rows of TARGET_STRIDE, where its column x of the screen is
     * column x modulo that. Pixels to its left and right may be overwritten. */
    bool is_segment;
};

static inline struct box screen_sprite_part(const struct screen_sprite *sprite,
                                            const struct render_target *target) {
    struct box whole = {0, 0, target->image.w, target->image.h};
    return box_intersection(sprite->box, box_moved(whole, target->left, target->top));
}

void screen_sprite_paint(const struct screen_sprite *sprite, const struct render_target *target);

/* Multiplies the target by a flat cuboid's colour, where its top lies. */
void screen_sprite_tint_ground(const struct screen_sprite *sprite,
                               const struct render_target *target);

/* Whether painting it without smoothing puts any ink on this pixel of the screen. */
bool screen_sprite_covers(const struct screen_sprite *sprite, int64_t x, int64_t y);
