/* Every solid is convex, so each of its surfaces cuts off one end of the ray or both. */
#include "ray.h"

/* The part of a ray that is still inside, in the solid's own axes. */
struct span {
    vec from, along;
    double enter, leave;
    vec normal; /* where it enters */
};

/* Keeps the points p with dot(normal, p) <= offset. */
static void clip_by_plane(struct span *span, vec normal, double offset) {
    double speed = dot(normal, span->along), room = offset - dot(normal, span->from);
    if (speed > 0) {
        span->leave = fmin(span->leave, room / speed);
    } else if (speed == 0) {
        span->leave = room < 0 ? -INFINITY : span->leave;
    } else if (room / speed > span->enter) {
        span->enter = room / speed;
        span->normal = normal;
    }
}

/* Keeps the points with x² + y² + k (z - apex)² <= limit. For a cone, that is the half below. */
static void clip_by_quadric(struct span *span, double k, double apex, double limit) {
    vec weights = {1, 1, k}, from = sub(span->from, V(0, 0, apex)), along = span->along;
    double a = dot(mul(along, weights), along), b = dot(mul(from, weights), along);
    double square = b * b - a * (dot(mul(from, weights), from) - limit);
    if (square < 0 || a == 0) {
        span->leave = -INFINITY;
        return;
    }
    double enter = (-b - sqrt(square)) / a, leave = (-b + sqrt(square)) / a;
    if (a > 0 || along.z > 0)
        span->leave = fmin(span->leave, leave);
    if ((a > 0 || along.z < 0) && enter > span->enter) {
        span->enter = enter;
        span->normal = mul(add(from, scale(along, enter)), weights);
    }
}

static void clip_by_slab(struct span *span, vec normal) {
    clip_by_plane(span, normal, 1);
    clip_by_plane(span, scale(normal, -1), 1);
}

static vec to_local(const struct solid *solid, vec v) {
    return V(dot(solid->to_local[0], v), dot(solid->to_local[1], v), dot(solid->to_local[2], v));
}

bool ray_hits(struct ray ray, const struct solid *solid, struct hit *hit) {
    struct span span = {to_local(solid, sub(ray.from, solid->center)), to_local(solid, ray.along),
                        .enter = -INFINITY, .leave = INFINITY};
    clip_by_slab(&span, V(0, 0, 1));
    switch (solid->shape) {
    case BOX:
        clip_by_slab(&span, V(1, 0, 0));
        clip_by_slab(&span, V(0, 1, 0));
        break;
    case GABLE:
        clip_by_slab(&span, V(1, 0, 0));
        clip_by_plane(&span, V(0, 2, 1), 1);
        clip_by_plane(&span, V(0, -2, 1), 1);
        break;
    case BALL:
        clip_by_quadric(&span, 1, 0, 1);
        break;
    case CYLINDER:
        clip_by_quadric(&span, 0, 0, 1);
        break;
    case CONE:
        clip_by_quadric(&span, -0.25, 1, 0);
        break;
    }
    if (span.enter <= 0 || span.enter >= span.leave || span.enter >= hit->distance)
        return false;
    const vec *rows = solid->to_local;
    hit->distance = span.enter;
    hit->normal = unit(add(add(scale(rows[0], span.normal.x), scale(rows[1], span.normal.y)),
                           scale(rows[2], span.normal.z)));
    return true;
}
