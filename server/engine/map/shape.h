/* The shapes that designers draw, and which points of the grid they cover. */
#pragma once

#include "engine/map/affine.h"

#include <stdbool.h>
#include <stddef.h>

enum shape_kind {
    SHAPE_RECTANGLE,
    SHAPE_ELLIPSE,
    SHAPE_CAPSULE,
    SHAPE_TEXT,
    SHAPE_POINT,
    SHAPE_POLYGON,
    SHAPE_POLYLINE,
    SHAPE_TILE,
    SHAPE_KINDS
};

/* Tiled's word for the kind, which is also the protocol's. */
const char *shape_kind_name(enum shape_kind kind);

/* Whether the shape fills or fits a rectangle of its `w` and `h`. */
static inline bool shape_has_frame(enum shape_kind kind) {
    return kind <= SHAPE_TEXT;
}

static inline bool shape_has_points(enum shape_kind kind) {
    return kind == SHAPE_POLYGON || kind == SHAPE_POLYLINE;
}

/* As the editor stores it, in its pixels. */
struct shape {
    enum shape_kind kind;
    double x, y, w, h;
    double degrees;        /* clockwise on the screen, about (x, y) */
    isobake_point *points; /* from (x, y); on the heap */
    size_t point_count;
};

/* A shape at its place on the grid. object_shape.h makes these. */
struct grid_shape {
    const struct shape *shape;
    struct affine to_grid, from_grid; /* the shape's own pixels are measured from its (x, y) */
};

struct grid_shape grid_shape_of(const struct shape *shape, struct affine to_grid);

/* A point of the shape's own pixels, on the grid. */
isobake_point grid_shape_point(const struct grid_shape *placed, isobake_point own);

/* The reverse. */
isobake_point grid_shape_own_point(const struct grid_shape *placed, isobake_point point);

/* Corner 0 to 3 of its frame: its position, and then clockwise. */
isobake_point grid_shape_corner(const struct grid_shape *placed, int corner);

/* The smallest rectangle of the grid around its frame, its points or else its position. */
isobake_rect grid_shape_bounds(const struct grid_shape *placed);

/* What stands for it in the protocol: the bounds of a frame, or else its position with no size. */
isobake_rect grid_shape_rect(const struct grid_shape *placed);

/* Whether it has a frame that is not that rectangle: it is turned, or it lies along the screen. */
bool grid_shape_is_slanted(const struct grid_shape *placed);

/* Points, polylines and tiles have no inside. Of two rectangles or polygons that abut, just one
 * covers a point on their edge. A polygon that crosses itself follows the even-odd rule. */
bool grid_shape_covers(const struct grid_shape *placed, isobake_point point);
