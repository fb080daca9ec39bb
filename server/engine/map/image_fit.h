/* Stretches, flips and turns an image by nearest neighbour, with Tiled's rounding. */
#pragma once

#include "base/fault.h"
#include "engine/map/object.h"

/* A cell holds a tile's id, with Tiled's flip flags in its top bits. 0 is an empty cell. */
#define CELL_FLIP_X 0x80000000u
#define CELL_FLIP_Y 0x40000000u
#define CELL_TRANSPOSE 0x20000000u
#define CELL_ID_MASK 0x0fffffffu

enum { MAP_MAX_OFFSET = 1 << 24 /* of a layer, an object or a tile, in pixels */ };

/* What a tileset says about how its images lie in their boxes. */
struct image_style {
    int32_t offset_x, offset_y; /* in the image's pixels */
    double align_x, align_y;    /* the point of the box that its position names, from 0 to 1 */
    bool keeps_aspect;
};

/* Where an image lies relative to its box's position, before it is rotated. */
struct image_fit {
    double x, y; /* the centre */
    double scale_x, scale_y;
    double half_w, half_h;
    double cos, sin;
};

/* This and image_fit_bounds() need only the image's size, and not its pixels. */
struct image_fit image_fit_of(const struct image_style *style,
                              const struct object_transform *transform, const struct image *image);

/* The pixels that it may cover. Fails with `too_large` if no art can be that large or far. */
bool image_fit_bounds(const struct image_fit *fit, const struct object_transform *transform,
                      struct box *bounds, struct fault *fault);

/* Null without memory. */
struct art *image_fit_paint(const struct image_fit *fit, const struct object_transform *transform,
                            const struct image *source, struct box bounds);
