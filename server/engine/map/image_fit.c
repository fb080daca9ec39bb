#include "engine/map/image_fit.h"

#include <math.h>
#include <stdlib.h>

struct image_fit image_fit_of(const struct image_style *style,
                              const struct object_transform *transform, const struct image *image) {
    struct image_fit p = {.scale_x = transform->w / image->w, .scale_y = transform->h / image->h};
    if (style->keeps_aspect)
        p.scale_x = p.scale_y = fmin(p.scale_x, p.scale_y);
    p.x = transform->w * (0.5 - style->align_x) + style->offset_x * p.scale_x;
    p.y = transform->h * (0.5 - style->align_y) + style->offset_y * p.scale_y;
    p.half_w = fabs(image->w * p.scale_x) / 2;
    p.half_h = fabs(image->h * p.scale_y) / 2;
    if (transform->cell & CELL_TRANSPOSE) {
        double swapped = p.half_w;
        p.half_w = p.half_h;
        p.half_h = swapped;
        p.x += (transform->h - transform->w) / 2;
        p.y += (transform->h - transform->w) / 2;
    }
    isobake_point turn = affine_rotation(transform->degrees).x_axis;
    p.cos = turn.x;
    p.sin = turn.y;
    return p;
}

static struct box bounds_of(const struct object_transform *transform, const struct image_fit *p) {
    double x = transform->x + p->x * p->cos - p->y * p->sin,
           y = transform->y + p->x * p->sin + p->y * p->cos;
    double reach_x = p->half_w * fabs(p->cos) + p->half_h * fabs(p->sin);
    double reach_y = p->half_w * fabs(p->sin) + p->half_h * fabs(p->cos);
    return (struct box){(int64_t)floor(x - reach_x), (int64_t)floor(y - reach_y),
                        (int64_t)ceil(x + reach_x), (int64_t)ceil(y + reach_y)};
}

/* Which pixels an object covers, and which of its image's pixels each one shows, is decided with
 * Tiled's precision: corners in 64ths of a pixel, and steps along a row in 65536ths. */
enum { CORNER_UNIT = 64, STEP_UNIT = 65536 };

static void find_corners(const struct object_transform *transform, const struct image_fit *p,
                         isobake_point corners[4]) {
    bool upright = p->cos == 0 || p->sin == 0;
    for (int i = 0; i < 4; i++) {
        double u = p->x + (i == 1 || i == 2 ? p->half_w : -p->half_w);
        double v = p->y + (i >= 2 ? p->half_h : -p->half_h);
        double x = transform->x + u * p->cos - v * p->sin,
               y = transform->y + u * p->sin + v * p->cos;
        double unit = upright ? STEP_UNIT : CORNER_UNIT, bias = upright ? 0.5 : 0;
        corners[i] = (isobake_point){floor(x * unit + bias) / unit, floor(y * unit + bias) / unit};
    }
}

/* The pixels of the row whose centres lie inside the corners, or on a right or bottom edge. */
static struct box span_of(const isobake_point corners[4], int64_t row) {
    double y = (double)row + 0.5, left = HUGE_VAL, right = -HUGE_VAL;
    for (int i = 0; i < 4; i++) {
        isobake_point a = corners[i], b = corners[(i + 1) % 4];
        if ((a.y < y) == (b.y < y))
            continue;
        double x = a.x + (y - a.y) * (b.x - a.x) / (b.y - a.y);
        left = fmin(left, x);
        right = fmax(right, x);
    }
    if (left > right)
        return (struct box){0};
    return (struct box){(int64_t)floor(left + 0.5), row, (int64_t)floor(right + 0.5), row + 1};
}

/* A distance on the screen as one in the image. */
static isobake_point unturn(uint32_t cell, const struct image_fit *p, double x, double y) {
    double u = (x * p->cos + y * p->sin) * (cell & CELL_FLIP_X ? -1 : 1);
    double v = (y * p->cos - x * p->sin) * (cell & CELL_FLIP_Y ? -1 : 1);
    return (isobake_point){(cell & CELL_TRANSPOSE ? v : u) / p->scale_x,
                           (cell & CELL_TRANSPOSE ? u : v) / p->scale_y};
}

static int64_t in_steps(double pixels) {
    const double most = (double)IMAGE_MAX_SIDE * STEP_UNIT;
    return (int64_t)fmax(-most, fmin(pixels * STEP_UNIT, most));
}

/* A point on the line between two of the image's pixels takes the first of them. */
static void sample_span(const struct image *source, const struct object_transform *transform,
                        const struct image_fit *p, struct box span, uint32_t *out) {
    isobake_point step = unturn(transform->cell, p, 1, 0);
    isobake_point start = unturn(
        transform->cell, p, (double)span.x0 + 0.5 - (transform->x + p->x * p->cos - p->y * p->sin),
        (double)span.y0 + 0.5 - (transform->y + p->x * p->sin + p->y * p->cos));
    int64_t u = in_steps(start.x + source->w / 2.0) - 1, du = in_steps(step.x);
    int64_t v = in_steps(start.y + source->h / 2.0) - 1, dv = in_steps(step.y);
    for (int64_t x = span.x0; x < span.x1; x++, u += du, v += dv)
        *out++ =
            image_row(source, clamp64(v / STEP_UNIT, 0,
                                      source->h - 1))[clamp64(u / STEP_UNIT, 0, source->w - 1)];
}

bool image_fit_bounds(const struct image_fit *fit, const struct object_transform *transform,
                      struct box *bounds, struct fault *fault) {
    struct box box = *bounds = bounds_of(transform, fit);
    return (max64(box.x1 - box.x0, box.y1 - box.y0) <= IMAGE_MAX_SIDE &&
            max64(llabs(box.x0), llabs(box.y0)) <= MAP_MAX_OFFSET) ||
           FAIL(fault, ISOBAKE_TOO_LARGE,
                "the object or tile is over %d pixels large, or offset by over %d", IMAGE_MAX_SIDE,
                MAP_MAX_OFFSET);
}

struct art *image_fit_paint(const struct image_fit *fit, const struct object_transform *transform,
                            const struct image *source, struct box bounds) {
    struct image image;
    if (!image_init(&image, (int32_t)(bounds.x1 - bounds.x0), (int32_t)(bounds.y1 - bounds.y0)))
        return NULL;
    isobake_point corners[4];
    find_corners(transform, fit, corners);
    for (int64_t y = bounds.y0; y < bounds.y1; y++) {
        struct box span = box_intersection(span_of(corners, y), bounds);
        if (!box_is_empty(span))
            sample_span(source, transform, fit, span,
                        image_row(&image, y - bounds.y0) + (span.x0 - bounds.x0));
    }
    struct art *art = art_create(&image, (int32_t)bounds.x0, (int32_t)bounds.y0);
    image_finish(&image);
    return art;
}
