#pragma once

#include <isobake/grid.h>

/* Tile coordinates lie within this distance of the origin, so x + y and x - y fit 32 bits. */
#define GRID_LIMIT ((1 << 30) - 64)

static inline isobake_grid grid_or_default(isobake_grid grid) {
    return (isobake_grid){grid.tile_w > 0 ? grid.tile_w : 64, grid.tile_h > 0 ? grid.tile_h : 32};
}

/* No art lies further from the origin than this, in world pixels, whatever the size of a tile. */
#define WORLD_REACH (INT64_C(1) << 43)
