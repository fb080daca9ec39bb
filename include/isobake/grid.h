/* The projection between the grid of tiles and world pixels. Any thread may call these.
 *
 * The grid is measured in tiles, the world in pixels at zoom 1, and the screen in the pixels of a
 * viewport, from its top left corner. */
#ifndef ISOBAKE_GRID_H
#define ISOBAKE_GRID_H

#include <isobake/status.h>

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ISOBAKE_BLOCK_SIZE 16  /* tiles along a block's side */
#define ISOBAKE_CHUNK_SIZE 512 /* pixels along a chunk's side */

typedef struct isobake_point {
    /* In tiles on the grid, or in pixels rightwards and downwards in the world or on the screen. */
    double x, y;
} isobake_point;

typedef struct isobake_rect {
    double x, y; /* The top left corner, in pixels. */
    double w, h; /* The size, in pixels. */
} isobake_rect;

/* Tile (x, y) covers [x, x + 1) by [y, y + 1) of the grid. */
typedef struct isobake_tile {
    int32_t x, y; /* On the screen, x runs down to the right and y down to the left. */
} isobake_tile;

/* A tile's size in world pixels. */
typedef struct isobake_grid {
    int32_t tile_w; /* The diamond's width. Default, for zero or less: 64. */
    int32_t tile_h; /* The diamond's height. Default, for zero or less: 32. */
} isobake_grid;

/* Where a grid position is drawn when it lies `elevation` pixels above the ground. */
ISOBAKE_API isobake_point isobake_grid_to_world(isobake_grid grid, isobake_point position,
                                                double elevation);

/* The grid position that is drawn at `world` when it lies `elevation` pixels above the ground. */
ISOBAKE_API isobake_point isobake_world_to_grid(isobake_grid grid, isobake_point world,
                                                double elevation);

#ifdef __cplusplus
}
#endif
#endif
