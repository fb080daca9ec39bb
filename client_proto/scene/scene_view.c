#include "scene/scene_view.h"

#include "geometry/grid.h"

bool scene_view_check(const isobake_view *view, struct fault *fault) {
    if (!(view->zoom > 0) || !isfinite(view->zoom))
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "view.zoom must be finite and above 0");
    if (view->width > 0 && view->height > 0 && max64(view->width, view->height) > MAX_VIEWPORT_SIDE)
        return FAIL(fault, ISOBAKE_TOO_LARGE, "the viewport is %d by %d, and the limit is %d",
                    view->width, view->height, MAX_VIEWPORT_SIDE);
    return fabs(view->time_ms) <= (double)MAX_SAFE_INTEGER ||
           FAIL(fault, ISOBAKE_BAD_REQUEST, "view.time_ms must be within 2^53 of 0");
}

int32_t widened_side(int32_t side, int32_t margin) {
    if (side <= 0 || side > MAX_VIEWPORT_SIDE)
        return side;
    return side + 2 * (int32_t)clamp64(margin, 0, (MAX_VIEWPORT_SIDE - side) / 2);
}

static double finite_or_zero(double value) {
    return isfinite(value) ? value : 0;
}

struct scene_view scene_view_of(const isobake_view *view, isobake_grid grid, int32_t margin) {
    double zoom = zoom_clamped(view->zoom);
    isobake_point position = {finite_or_zero(view->x), finite_or_zero(view->y)};
    isobake_point centre = isobake_grid_to_world(grid, position, finite_or_zero(view->z));
    struct scene_view seen = {zoom, zoom_level(zoom), .time_ms = (int64_t)floor(view->time_ms)};
    if (view->width <= 0 || view->height <= 0 || !(fabs(centre.x) < (double)WORLD_REACH) ||
        !(fabs(centre.y) < (double)WORLD_REACH))
        return seen;
    seen.w = widened_side(view->width, margin);
    seen.h = widened_side(view->height, margin);
    seen.left = (int64_t)viewport_origin(centre.x, zoom, seen.w);
    seen.top = (int64_t)viewport_origin(centre.y, zoom, seen.h);
    /* Rounding, and being at least a pixel large, can bring in what lies a pixel away. */
    seen.world = (struct box){(int64_t)floor((double)(seen.left - 1) / zoom) - 1,
                              (int64_t)floor((double)(seen.top - 1) / zoom) - 1,
                              (int64_t)ceil((double)(seen.left + seen.w + 1) / zoom) + 1,
                              (int64_t)ceil((double)(seen.top + seen.h + 1) / zoom) + 1};
    return seen;
}

static int64_t chunk_at(const struct scene_view *view, int64_t place) {
    return chunk_covering((double)place, view->level, view->zoom);
}

struct box scene_view_chunks(const struct scene_view *view) {
    if (!view->w)
        return (struct box){0};
    return (struct box){chunk_at(view, view->left), chunk_at(view, view->top),
                        chunk_at(view, view->left + view->w - 1) + 1,
                        chunk_at(view, view->top + view->h - 1) + 1};
}

struct box scene_view_chunk_box(const struct scene_view *view) {
    struct box range = scene_view_chunks(view);
    int64_t side = (int64_t)ISOBAKE_CHUNK_SIZE << view->level;
    return (struct box){range.x0 * side, range.y0 * side, range.x1 * side, range.y1 * side};
}
