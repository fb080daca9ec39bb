/* A path as a line that is measured in world pixels on flat ground, so that a walker keeps its
 * speed through turns.
 *
 * Only creating a curve allocates. Any number of threads may read one that none is setting. */
#ifndef ISOBAKE_CURVE_H
#define ISOBAKE_CURVE_H

#include <isobake/grid.h>

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* As seen on the screen, clockwise. Each is one of the grid's eight steps. */
typedef enum isobake_facing {
    ISOBAKE_NORTH = 0,      /* (-1, -1) */
    ISOBAKE_NORTH_EAST = 1, /* (0, -1) */
    ISOBAKE_EAST = 2,       /* (1, -1) */
    ISOBAKE_SOUTH_EAST = 3, /* (1, 0) */
    ISOBAKE_SOUTH = 4,      /* (1, 1) */
    ISOBAKE_SOUTH_WEST = 5, /* (0, 1) */
    ISOBAKE_WEST = 6,       /* (-1, 1) */
    ISOBAKE_NORTH_WEST = 7, /* (-1, 0) */
} isobake_facing;

/* The facing nearest to a direction on the grid. Zero, or one that is not finite, faces south. */
ISOBAKE_API isobake_facing isobake_facing_of(isobake_point direction);

typedef struct isobake_curve isobake_curve;

/* An empty curve with room for `max_points`, from 1 to 2^24. The caller owns it, and destroys it.
 */
ISOBAKE_API isobake_status isobake_curve_create(isobake_grid grid, size_t max_points,
                                                isobake_curve **curve);

/* Accepts null. */
ISOBAKE_API void isobake_curve_destroy(isobake_curve *curve);

/* Lays the curve through the centres of tiles, or through grid positions, which it copies. An empty
 * list, or a point that is not finite or beyond the grid's limits, gives ISOBAKE_BAD_REQUEST, and
 * too many ISOBAKE_TOO_LARGE. The curve then stays as it was. */
ISOBAKE_API isobake_status isobake_curve_set_tiles(isobake_curve *curve, const isobake_tile *tiles,
                                                   size_t count);
ISOBAKE_API isobake_status isobake_curve_set_points(isobake_curve *curve,
                                                    const isobake_point *positions, size_t count);

/* The curve's length in world pixels. */
ISOBAKE_API double isobake_curve_length(const isobake_curve *curve);

/* A place on a curve. */
typedef struct isobake_pose {
    isobake_point position; /* On the grid, in tiles. */
    isobake_point world;    /* The same place on flat ground, in world pixels. */
    double distance;        /* World pixels along the curve from its start. */
    isobake_facing facing;  /* The way that the curve runs there. */
} isobake_pose;

/* The next two give ISOBAKE_BAD_REQUEST for an empty curve, or an argument that is not finite. */

/* The place at a distance in world pixels, clamped to the two ends. A longer curve is no slower. */
ISOBAKE_API isobake_status isobake_curve_sample(const isobake_curve *curve, double distance,
                                                isobake_pose *pose);

/* The place nearest to a world point, and the first of them if there are several. */
ISOBAKE_API isobake_status isobake_curve_project(const isobake_curve *curve, isobake_point world,
                                                 isobake_pose *pose);

#ifdef __cplusplus
}
#endif
#endif
