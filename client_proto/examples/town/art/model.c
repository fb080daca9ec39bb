#include "model.h"

#include <assert.h>

void model_init(struct model *model) {
    *model = (struct model){.axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
}

void model_turn(struct model *model, int axis, double angle) {
    vec *a = &model->axes[(axis + 1) % 3], *b = &model->axes[(axis + 2) % 3], old = *a;
    *a = add(scale(old, cos(angle)), scale(*b, sin(angle)));
    *b = sub(scale(*b, cos(angle)), scale(old, sin(angle)));
}

double model_random(struct model *model, double low, double high) {
    return low + (high - low) * hash(model->dice++, 0, 7);
}

static vec turned(const struct model *model, vec v) {
    return add(add(scale(model->axes[0], v.x), scale(model->axes[1], v.y)),
               scale(model->axes[2], v.z));
}

/* The solid's three half axes are at right angles to each other. */
static void add_solid(struct model *model, enum shape shape, vec center, const vec axes[3],
                      struct material material) {
    assert(model->count < MAX_SOLIDS);
    struct solid *solid = &model->solids[model->count++];
    *solid = (struct solid){shape, add(model->origin, turned(model, center)), .material = material};
    for (int i = 0; i < 3; i++) {
        double square = dot(axes[i], axes[i]);
        solid->to_local[i] = scale(turned(model, axes[i]), 1 / square);
        solid->radius = shape == BALL ? fmax(solid->radius, square) : solid->radius + square;
    }
    solid->radius = sqrt(solid->radius);
}

static void add_upright(struct model *model, enum shape shape, vec center, vec half,
                        struct material material) {
    add_solid(model, shape, center, (vec[]){{half.x, 0, 0}, {0, half.y, 0}, {0, 0, half.z}},
              material);
}

static void add_between(struct model *model, enum shape shape, vec from, vec to, double half_width,
                        double half_depth, struct material material) {
    vec along = scale(sub(to, from), 0.5);
    vec side = hypot(along.x, along.y) > 1e-6 ? unit(V(-along.y, along.x, 0)) : V(0, 1, 0);
    vec axes[] = {scale(side, half_width), scale(unit(cross(along, side)), half_depth), along};
    add_solid(model, shape, add(from, along), axes, material);
}

void box(struct model *model, vec low, vec high, struct material material) {
    add_upright(model, BOX, mix(low, high, 0.5), scale(sub(high, low), 0.5), material);
}

void gable(struct model *model, vec low, vec high, struct material material) {
    add_upright(model, GABLE, mix(low, high, 0.5), scale(sub(high, low), 0.5), material);
}

void ball(struct model *model, vec center, double radius, struct material material) {
    add_upright(model, BALL, center, V(radius, radius, radius), material);
}

void ellipsoid(struct model *model, vec center, vec radii, struct material material) {
    add_upright(model, BALL, center, radii, material);
}

void rod(struct model *model, vec from, vec to, double radius, struct material material) {
    add_between(model, CYLINDER, from, to, radius, radius, material);
}

void cone(struct model *model, vec from, vec to, double radius, struct material material) {
    add_between(model, CONE, from, to, radius, radius, material);
}

void beam(struct model *model, vec from, vec to, double width, double depth,
          struct material material) {
    add_between(model, BOX, from, to, width / 2, depth / 2, material);
}
