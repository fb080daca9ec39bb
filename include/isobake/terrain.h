/* A source of tiles and heights, which picking, footprints and paths all read. It is either a
 * bounded grid that the game writes to, or a pair of functions that has no edge.
 *
 * Only creating one allocates. Any number of threads may read one that none is changing. */
#ifndef ISOBAKE_TERRAIN_H
#define ISOBAKE_TERRAIN_H

#include <isobake/grid.h>

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ISOBAKE_MAX_COST 65535
#define ISOBAKE_MAX_ELEVATION 1024 /* of a tile, up or down */

typedef struct isobake_terrain isobake_terrain;

/* What lies on one tile. */
typedef struct isobake_ground {
    uint32_t tile;     /* The game's own number. 0 is empty, whatever the rest says. */
    int32_t elevation; /* World pixels above its corners: a gate at 18, a chasm at -6. */
    uint32_t cost;     /* The cost of walking onto it, up to ISOBAKE_MAX_COST. 0 blocks. */
} isobake_ground;

#define ISOBAKE_MAX_FLOORS 16 /* of one tile */

/* One of the surfaces that a tile has to walk on, such as a road and the bridge above it. */
typedef struct isobake_floor {
    int32_t elevation; /* In world pixels. For a ramp, of its lower end. */
    int32_t rise;      /* How much higher a ramp's upper end is. It spans the heights between. */
    int32_t thickness; /* How far it is solid below `elevation`, in world pixels. */
    uint32_t cost;     /* The cost of walking onto it, up to ISOBAKE_MAX_COST. 0 blocks. */
} isobake_floor;

/* Creating. The caller owns the terrain, and destroys it. A tile's sides may be up to 4096, and
 * must be even unless the terrain stays flat. */

/* `columns` by `rows` tiles from (0, 0), all empty and at height 0. */
ISOBAKE_API isobake_status isobake_terrain_create(isobake_grid grid, int32_t columns, int32_t rows,
                                                  isobake_terrain **terrain);

/* The functions run on whichever thread reads the terrain. They must keep giving the same answers
 * until isobake_terrain_touch(). */
typedef struct isobake_terrain_functions {
    /* Set it to sizeof this struct. */
    size_t size;
    /* A tile's size in world pixels. Default: 64 by 32. */
    isobake_grid grid;
    /* What lies on a tile. Required. */
    isobake_ground (*ground)(void *context, isobake_tile tile);
    /* A corner's height in world pixels. Default: flat ground. */
    int16_t (*height)(void *context, isobake_tile corner);
    /* Passed to both functions. It must outlive the terrain. */
    void *context;
    /* Bounds on every height, with or without a tile's elevation, in world pixels. Default: 0. */
    int32_t lowest, highest;
    /* No open tile costs less. The closer it is to the truth, the faster a search. Default: 1. */
    uint32_t least_cost;
    ISOBAKE_SKIP_PADDING;
    /* For paths with the `heights` option: writes a tile's floors from the lowest up,
     * ISOBAKE_MAX_FLOORS at most, and returns their number. Default: one, at the height of the
     * tile's centre. */
    size_t (*floors)(void *context, isobake_tile tile, isobake_floor *floors);
} isobake_terrain_functions;

/* A terrain without an edge, which keeps a copy of `functions`. */
ISOBAKE_API isobake_status isobake_terrain_create_endless(
    const isobake_terrain_functions *functions, isobake_terrain **terrain);

/* Accepts null. */
ISOBAKE_API void isobake_terrain_destroy(isobake_terrain *terrain);

/* Writing. A value out of range, a place off the grid or an endless terrain gives
 * ISOBAKE_BAD_REQUEST and changes nothing. */

ISOBAKE_API isobake_status isobake_terrain_set_ground(isobake_terrain *terrain, isobake_tile tile,
                                                      isobake_ground ground);

/* Corner (x, y) is the top corner of tile (x, y), so a grid has one more each way than tiles. */
ISOBAKE_API isobake_status isobake_terrain_set_height(isobake_terrain *terrain, isobake_tile corner,
                                                      int16_t pixels);

/* Height units to world pixels, as the daemon does it: floor(units * scale + 0.5). Fails unless
 * that lies from -32768 to 32767. */
ISOBAKE_API isobake_status isobake_height_to_pixels(double units, double scale, int16_t *pixels);

/* Call it when the functions of an endless terrain give new answers. It raises the version, as
 * every write does. */
ISOBAKE_API void isobake_terrain_touch(isobake_terrain *terrain);

/* Reading. Off the terrain, tiles are empty and heights are 0. */

ISOBAKE_API uint64_t isobake_terrain_version(const isobake_terrain *terrain);
ISOBAKE_API isobake_grid isobake_terrain_grid(const isobake_terrain *terrain);
ISOBAKE_API bool isobake_terrain_contains(const isobake_terrain *terrain, isobake_tile tile);
ISOBAKE_API isobake_ground isobake_terrain_ground(const isobake_terrain *terrain,
                                                  isobake_tile tile);
ISOBAKE_API int16_t isobake_terrain_height(const isobake_terrain *terrain, isobake_tile corner);

typedef struct isobake_surface {
    /* World pixels: the corners' heights, interpolated, plus the tile's own. */
    double elevation;
    /* World pixels of rise for a tile along the grid's x, and along its y. */
    isobake_point slope;
} isobake_surface;

/* The surface at a grid position. Fails with ISOBAKE_BAD_REQUEST unless that is finite. */
ISOBAKE_API isobake_status isobake_terrain_surface(const isobake_terrain *terrain,
                                                   isobake_point position,
                                                   isobake_surface *surface);

#ifdef __cplusplus
}
#endif
#endif
