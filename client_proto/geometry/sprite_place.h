/* Where a sprite is drawn. The daemon and the client both go by this, so their pictures agree.
 *
 * All results are in whole world pixels. */
#pragma once

#include "geometry/box.h"
#include "geometry/zoom.h"

#include <isobake/footprint.h>
#include <isobake/terrain.h>

enum {
    SPRITE_MAX_SIDE = 4096,    /* of a footprint, in tiles */
    SPRITE_MAX_HEIGHT = 65536, /* of a box, and of `z`, in pixels */
    SPRITE_MAX_IMAGE_SIDE = 4096,
};

struct corner {
    int64_t x, y;
};

static inline int64_t nearest_pixel(double value) {
    return whole_below(value + 0.5);
}

enum sprite_anchor {
    ANCHOR_CENTRE, /* of the footprint: for an image with an anchor */
    ANCHOR_FRONT,  /* below the centre, level with the front corner: for any other image */
    ANCHOR_TILE,   /* half a tile to the left of that, where a tile's art is measured from */
};

/* `z` is how far the sprite stands above height 0. */
static inline struct corner sprite_anchor(isobake_grid grid, isobake_footprint footprint, int64_t z,
                                          enum sprite_anchor anchor) {
    double half_w = grid.tile_w / 2.0, half_h = grid.tile_h / 2.0;
    double middle = (footprint.x - footprint.y + (footprint.w - footprint.d) / 2) * half_w;
    double forward = (footprint.w + footprint.d) / (anchor == ANCHOR_CENTRE ? 2 : 1);
    return (struct corner){nearest_pixel(anchor == ANCHOR_TILE ? middle - half_w : middle),
                           nearest_pixel((footprint.x + footprint.y + forward) * half_h) - z};
}

/* Mirrors a box left to right. `axis2` is twice the mirror's x, which may lie inside a pixel. */
static inline struct box box_mirrored(struct box box, int64_t axis2) {
    return (struct box){axis2 - box.x1, box.y0, axis2 - box.x0, box.y1};
}

/* The height of the ground under a footprint. One no larger than a tile stands on the ground under
 * its centre, and any other on the highest of that and the ground at its corners. */
int32_t footprint_elevation(const isobake_terrain *terrain, isobake_footprint footprint);

/* Scales a box of the world by the zoom. The result is at least one pixel each way. */
static inline struct box box_zoomed(struct box world, double zoom) {
    struct box box = {
        (int64_t)zoomed_edge((double)world.x0, zoom), (int64_t)zoomed_edge((double)world.y0, zoom),
        (int64_t)zoomed_edge((double)world.x1, zoom), (int64_t)zoomed_edge((double)world.y1, zoom)};
    box.x1 = max64(box.x1, box.x0 + 1);
    box.y1 = max64(box.y1, box.y0 + 1);
    return box;
}

/* A shaded box: how far its sides along grid x and grid y run across and down. */
struct cuboid {
    int32_t x_across, x_down, y_across, y_down, height;
};

enum { CUBOID_FACES = 3, FACE_CORNERS = 4 };

struct face {
    uint32_t color; /* not premultiplied */
    struct corner corners[FACE_CORNERS];
};

static inline struct box cuboid_box(struct cuboid cuboid) {
    return (struct box){0, 0, cuboid.x_across + cuboid.y_across,
                        cuboid.x_down + cuboid.y_down + cuboid.height};
}

/* Fills `cuboid`, and gives the box around it. */
struct box cuboid_place(isobake_grid grid, isobake_footprint footprint, int64_t z, int32_t height,
                        struct cuboid *cuboid);

/* The top, left side and right side of a cuboid that is stretched over `box`. The cuboid must not
 * be empty. */
void cuboid_faces(struct cuboid cuboid, struct box box, uint32_t color,
                  struct face faces[CUBOID_FACES]);
