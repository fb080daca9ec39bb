/* Affine maps of the plane. */
#pragma once

#include <isobake/grid.h>

#include <math.h>

/* Takes (x, y) to origin + x * x_axis + y * y_axis. */
struct affine {
    isobake_point x_axis, y_axis, origin;
};

static inline isobake_point affine_direction(const struct affine *map, isobake_point vector) {
    return (isobake_point){vector.x * map->x_axis.x + vector.y * map->y_axis.x,
                           vector.x * map->x_axis.y + vector.y * map->y_axis.y};
}

static inline isobake_point affine_point(const struct affine *map, isobake_point point) {
    isobake_point vector = affine_direction(map, point);
    return (isobake_point){map->origin.x + vector.x, map->origin.y + vector.y};
}

static inline struct affine affine_then(struct affine first, struct affine second) {
    return (struct affine){affine_direction(&second, first.x_axis),
                           affine_direction(&second, first.y_axis),
                           affine_point(&second, first.origin)};
}

static inline struct affine affine_moved(struct affine map, double x, double y) {
    map.origin = (isobake_point){map.origin.x + x, map.origin.y + y};
    return map;
}

static inline struct affine affine_scaling(double x, double y) {
    return (struct affine){.x_axis = {x, 0}, .y_axis = {0, y}};
}

/* Clockwise on the screen. Quarter turns are exact. */
static inline struct affine affine_rotation(double degrees) {
    double cosine = cos(degrees * M_PI / 180), sine = sin(degrees * M_PI / 180);
    if (fmod(degrees, 90) == 0) {
        cosine = round(cosine);
        sine = round(sine);
    }
    return (struct affine){.x_axis = {cosine, sine}, .y_axis = {-sine, cosine}};
}

/* Not finite if `map` flattens the plane. */
static inline struct affine affine_inverse(struct affine map) {
    double determinant = map.x_axis.x * map.y_axis.y - map.y_axis.x * map.x_axis.y;
    struct affine inverse = {.x_axis = {map.y_axis.y / determinant, -map.x_axis.y / determinant},
                             .y_axis = {-map.y_axis.x / determinant, map.x_axis.x / determinant}};
    isobake_point origin = affine_direction(&inverse, map.origin);
    return affine_moved(inverse, -origin.x, -origin.y);
}
