/* Noise, and patterns made of it. All repeat every tile along x and y, so that tiles join up. */
#pragma once

#include "vec.h"

/* A number from 0 to 1 that depends only on the arguments. */
double hash(int a, int b, int c);

/* Smooth noise from 0 to 1, with that many bumps to a tile. */
double noise(vec at, int bumps);

/* The nearest of scattered points, `count` by `count` to a tile. */
struct voronoi {
    vec center;
    double border; /* the distance to the edge of its region, as a share of the spacing */
    double random; /* the same all over the region */
};
struct voronoi voronoi(vec at, int count);

/* The brightness of a surface, around 1. */
typedef double texture(vec at, vec normal);
texture rough, grained, boards, masonry;
