/* The points at which light and fog are worked out: columns and rows of the world, so that the
 * result is a small picture that any renderer can stretch over the screen. */
#pragma once

#include "geometry/box.h"

#include <isobake/terrain.h>

enum {
    LATTICE_ALIGNMENT = 8,
    SQUARE_SIDE = 4, /* points are worked on in squares, each of which fills a wide vector */
    SQUARE_POINTS = SQUARE_SIDE * SQUARE_SIDE,
    FULL_WEIGHT = 256, /* so that its product with a channel fits 16 bits */
};

struct square_weights {
    uint16_t at[SQUARE_POINTS]; /* row by row */
};

/* Rounds a value that is not negative. Unlike lrintf() it needs no call. */
static inline int32_t rounded(float value) {
    return (int32_t)(value + 0.5F);
}

/* Point (i, j) has x - y = i * step and x + y = j * step on the grid. At the finest step, every
 * tile's corners and centre are among the points. */
struct light_lattice {
    struct box points; /* its sides are multiples of LATTICE_ALIGNMENT */
    double step;
    isobake_point spacing; /* the same in world pixels, across and down */
};

/* Covers a box of the world with some to spare, so it stays the same while a camera moves a little.
 * It is coarser where the screen's pixels could not show the difference. */
struct light_lattice light_lattice_over(isobake_grid grid, struct box world, double zoom);

static inline isobake_point lattice_place(const struct light_lattice *lattice, int64_t i,
                                          double j) {
    return (isobake_point){(j + (double)i) * lattice->step / 2,
                           (j - (double)i) * lattice->step / 2};
}

/* Raised ground shows further up the screen. For each point, row by row, this finds the row whose
 * ground shows there, counted from the lattice's first. */
void lattice_find_ground(const struct light_lattice *lattice, const isobake_terrain *terrain,
                         float *rows);
