/* The projection between the grid of tiles and world pixels. Pure functions: any thread. */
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
    double x, y;
} isobake_point;

typedef struct isobake_rect {
    double x, y, w, h;
} isobake_rect;

/* Tile (x, y) covers [x, x + 1) by [y, y + 1) of the grid. */
typedef struct isobake_tile {
    int32_t x, y;
} isobake_tile;

/* A tile's size in world pixels. A side of zero or less means the default, 64 by 32. */
typedef struct isobake_grid {
    int32_t tile_w, tile_h;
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
