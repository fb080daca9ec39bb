#include "engine/map/shape.h"

const char *shape_kind_name(enum shape_kind kind) {
    static const char *const names[SHAPE_KINDS] = {"rectangle", "ellipse", "capsule",  "text",
                                                   "point",     "polygon", "polyline", "tile"};
    return names[kind];
}

struct grid_shape grid_shape_of(const struct shape *shape, struct affine to_grid) {
    return (struct grid_shape){shape, to_grid, affine_inverse(to_grid)};
}

/* Takes the error of the projection out, so that what was drawn on a cell's edge lies on it. Adding
 * zero turns -0 into 0. */
static isobake_point rounded(isobake_point point, double steps) {
    return (isobake_point){round(point.x * steps) / steps + 0.0,
                           round(point.y * steps) / steps + 0.0};
}

isobake_point grid_shape_point(const struct grid_shape *placed, isobake_point own) {
    return rounded(affine_point(&placed->to_grid, own), 1e12);
}

isobake_point grid_shape_own_point(const struct grid_shape *placed, isobake_point point) {
    return rounded(affine_point(&placed->from_grid, point), 1e8);
}

isobake_point grid_shape_corner(const struct grid_shape *placed, int corner) {
    const struct shape *shape = placed->shape;
    return grid_shape_point(placed, (isobake_point){corner == 1 || corner == 2 ? shape->w : 0,
                                                    corner >= 2 ? shape->h : 0});
}

isobake_rect grid_shape_bounds(const struct grid_shape *placed) {
    const struct shape *shape = placed->shape;
    bool framed = shape_has_frame(shape->kind);
    isobake_point low = grid_shape_corner(placed, 0), high = low;
    for (size_t i = 0; i < (framed ? 4 : shape->point_count); i++) {
        isobake_point point =
            framed ? grid_shape_corner(placed, (int)i) : grid_shape_point(placed, shape->points[i]);
        low = i ? (isobake_point){fmin(low.x, point.x), fmin(low.y, point.y)} : point;
        high = i ? (isobake_point){fmax(high.x, point.x), fmax(high.y, point.y)} : point;
    }
    isobake_point size = rounded((isobake_point){high.x - low.x, high.y - low.y}, 1e12);
    return (isobake_rect){low.x, low.y, size.x, size.y};
}

isobake_rect grid_shape_rect(const struct grid_shape *placed) {
    isobake_point position = grid_shape_corner(placed, 0);
    return shape_has_frame(placed->shape->kind) ? grid_shape_bounds(placed)
                                                : (isobake_rect){position.x, position.y, 0, 0};
}

bool grid_shape_is_slanted(const struct grid_shape *placed) {
    isobake_point first = grid_shape_corner(placed, 0), second = grid_shape_corner(placed, 1),
                  last = grid_shape_corner(placed, 3);
    return shape_has_frame(placed->shape->kind) &&
           (second.y != first.y || last.x != first.x || second.x < first.x || last.y < first.y);
}

static bool polygon_covers(const struct shape *shape, isobake_point point) {
    bool inside = false;
    for (size_t i = 0; i < shape->point_count; i++) {
        isobake_point a = shape->points[i], b = shape->points[(i + 1) % shape->point_count];
        if ((a.y <= point.y) != (b.y <= point.y))
            inside ^= point.x < a.x + (point.y - a.y) * (b.x - a.x) / (b.y - a.y);
    }
    return inside;
}

static bool span_covers(double size, double at) {
    return at >= fmin(size, 0) && at < fmax(size, 0);
}

bool grid_shape_covers(const struct grid_shape *placed, isobake_point point) {
    const struct shape *shape = placed->shape;
    isobake_point own = grid_shape_own_point(placed, point);
    if (shape->kind == SHAPE_POLYGON)
        return polygon_covers(shape, own);
    if (!shape_has_frame(shape->kind) || !span_covers(shape->w, own.x) ||
        !span_covers(shape->h, own.y))
        return false;

    double half_w = fabs(shape->w) / 2, half_h = fabs(shape->h) / 2, radius = fmin(half_w, half_h);
    double x = fabs(own.x - shape->w / 2), y = fabs(own.y - shape->h / 2);
    if (shape->kind == SHAPE_ELLIPSE)
        return hypot(x / half_w, y / half_h) <= 1;
    if (shape->kind == SHAPE_CAPSULE)
        return hypot(fmax(x - half_w + radius, 0), fmax(y - half_h + radius, 0)) <= radius;
    return true;
}
