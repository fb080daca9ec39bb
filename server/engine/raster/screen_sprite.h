/* A sprite as it lies on a screen: stretched art, or a shaded box. Any thread. */
#pragma once

#include "engine/map/art.h"
#include "engine/raster/kernels.h"

/* A box in world pixels: how far its sides along grid x and grid y run across and down. */
struct cuboid {
    int32_t x_across, x_down, y_across, y_down, height;
};

struct screen_sprite {
    struct box box;        /* on the screen; never empty */
    const struct art *art; /* null for a cuboid */
    uint32_t color;        /* art's tint, premultiplied; or a cuboid's top, not premultiplied */
    struct cuboid cuboid;
};

enum { CUBOID_FACES = 3, FACE_CORNERS = 4 };

struct face {
    uint32_t color; /* not premultiplied */
    struct corner {
        int64_t x, y;
    } corners[FACE_CORNERS];
};

static inline struct box cuboid_box(struct cuboid cuboid) {
    return (struct box){0, 0, cuboid.x_across + cuboid.y_across,
                        cuboid.x_down + cuboid.y_down + cuboid.height};
}

/* A cuboid's top, left side and right side on the screen. */
void screen_sprite_faces(const struct screen_sprite *sprite, struct face faces[CUBOID_FACES]);

/* A part of a screen to paint on. */
struct render_target {
    const struct kernels *kernels;
    struct image image;
    int64_t left, top; /* the image's place on the screen */
    bool smooth;
};

void screen_sprite_paint(const struct screen_sprite *sprite, const struct render_target *target);

/* Whether painting it without smoothing puts any ink on this pixel of the screen. */
bool screen_sprite_covers(const struct screen_sprite *sprite, int64_t x, int64_t y);
