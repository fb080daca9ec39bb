/* The inside of a terrain. The engine fills one in on its stack, with callbacks that read a map. */
#pragma once

#include "geometry/box.h"
#include "geometry/facet.h"
#include "geometry/grid.h"

#include <isobake/terrain.h>

#include <math.h>

/* Returns false to end the search. */
typedef bool block_visitor(int32_t bx, int32_t by, void *context);

struct isobake_terrain {
    isobake_terrain_functions source; /* with its defaults filled in */
    struct box bounds; /* in tiles; the source is never asked about any beyond them */
    uint64_t version;

    /* Visits every block that may have an open tile that costs less than `cost`. False if the
     * visitor stopped early. Null where the terrain cannot tell. */
    bool (*find_cheap_blocks)(const isobake_terrain *terrain, uint32_t cost, block_visitor *visit,
                              void *context);

    /* Of a bounded grid, row by row. Null otherwise. */
    isobake_ground *grounds;
    int16_t *heights;
    uint16_t *block_costs; /* the least that was ever set in each block, or 0 */
};

#define ENDLESS_BOUNDS ((struct box){-GRID_LIMIT, -GRID_LIMIT, GRID_LIMIT + 1, GRID_LIMIT + 1})

/* isobake_terrain_create() for any box of tiles within those bounds. */
isobake_status terrain_create_over(isobake_grid grid, struct box tiles, isobake_terrain **terrain);

static inline isobake_ground *terrain_slot(const isobake_terrain *terrain, int64_t x, int64_t y) {
    struct box tiles = terrain->bounds;
    return &terrain->grounds[(y - tiles.y0) * (tiles.x1 - tiles.x0) + x - tiles.x0];
}

/* The lesser of two costs, of which 0 means that nothing is open. */
static inline uint32_t lesser_cost(uint32_t a, uint32_t b) {
    return !a || (b && b < a) ? b : a;
}

/* False for NaN. */
static inline bool position_is_on_grid(isobake_point position) {
    return position.x >= -GRID_LIMIT && position.x < GRID_LIMIT + 1 && position.y >= -GRID_LIMIT &&
           position.y < GRID_LIMIT + 1;
}

static inline bool point_is_finite(isobake_point point) {
    return isfinite(point.x) && isfinite(point.y);
}

static inline isobake_ground terrain_ground(const isobake_terrain *terrain, int64_t x, int64_t y) {
    if (!box_contains(terrain->bounds, x, y))
        return (isobake_ground){0};
    if (terrain->grounds)
        return *terrain_slot(terrain, x, y);
    isobake_ground ground =
        terrain->source.ground(terrain->source.context, (isobake_tile){(int32_t)x, (int32_t)y});
    if (!ground.tile)
        return (isobake_ground){0};
    return (isobake_ground){
        ground.tile,
        (int32_t)clamp64(ground.elevation, -ISOBAKE_MAX_ELEVATION, ISOBAKE_MAX_ELEVATION),
        (uint32_t)min64(ground.cost, ISOBAKE_MAX_COST)};
}

/* The heights of a tile's corners: zero off the terrain. */
struct facet terrain_facet(const isobake_terrain *terrain, isobake_tile tile);

/* The height at a place within a tile, given from 0 to 1 along each axis. */
double facet_height(struct facet facet, isobake_point within);
