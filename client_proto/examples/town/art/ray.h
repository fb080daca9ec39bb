/* Where a ray meets a solid. */
#pragma once

#include "model.h"

struct ray {
    vec from, along; /* `along` has length 1 */
};

struct hit {
    double distance;
    vec normal;
};

/* A quick test of whether the ray's line comes within `margin` of the sphere around the solid. */
static inline bool ray_nears(struct ray ray, const struct solid *solid, double margin) {
    vec off = cross(sub(solid->center, ray.from), ray.along);
    return dot(off, off) < (solid->radius + margin) * (solid->radius + margin);
}

/* Replaces `hit` if the ray enters the solid before that. */
bool ray_hits(struct ray ray, const struct solid *solid, struct hit *hit);
