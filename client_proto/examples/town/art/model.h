/* A thing made of simple solids, which stands on the origin. */
#pragma once

#include "texture.h"

#include <stdbool.h>

/* The pixels that one unit of height takes on the screen. */
enum { PIXELS_PER_Z = 50, MAX_SOLIDS = 1024 };

struct material {
    uint32_t color;
    texture *texture; /* or null */
    double variety;   /* how much brighter or darker each solid may be */
    double shine;
    bool glows; /* it takes no light, and casts no shadow */
};

/* In its own axes each reaches from -1 to 1. A cone's tip and a gable's ridge are at z = 1. */
enum shape { BOX, GABLE, BALL, CYLINDER, CONE };

struct solid {
    enum shape shape;
    vec center;
    vec to_local[3]; /* the rows of the matrix that gives its own axes */
    double radius;   /* of a sphere around it */
    struct material material;
};

struct model {
    struct solid solids[MAX_SOLIDS];
    int count;
    vec origin, axes[3]; /* of the solids that are added from now on */
    double shadow;       /* the radius of the shadow on the ground */
    bool outlined;
    int dice;
};

void model_init(struct model *model);

/* Turns the axes about one of themselves: 0 is x, 1 is y and 2 is z. */
void model_turn(struct model *model, int axis, double angle);

/* The next number of a fixed series, from `low` to `high`. */
double model_random(struct model *model, double low, double high);

/* These two fill the space between two corners. A gable's ridge runs along x. */
void box(struct model *model, vec low, vec high, struct material material);
void gable(struct model *model, vec low, vec high, struct material material);

void ball(struct model *model, vec center, double radius, struct material material);
void ellipsoid(struct model *model, vec center, vec radii, struct material material);

/* These three run from one point to another. A beam's width is level. */
void rod(struct model *model, vec from, vec to, double radius, struct material material);
void cone(struct model *model, vec from, vec to, double radius, struct material material);
void beam(struct model *model, vec from, vec to, double width, double depth,
          struct material material);
