/* The cheapest way between two tiles.
 *
 * A step goes in one of eight directions. It costs 10 along the grid or 14 diagonally, times the
 * cost of the tile that it enters, and never cuts the corner of a blocked tile. The same terrain
 * gives the same path on every machine. */
#ifndef ISOBAKE_PATH_H
#define ISOBAKE_PATH_H

#include <isobake/terrain.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ISOBAKE_MAX_NODES (1 << 22) /* the most tiles that one search may reach */

/* The values never change, and later releases may add more. */
typedef enum isobake_outcome {
    ISOBAKE_UNREACHABLE = 0, /* nothing joins the two tiles */
    ISOBAKE_FOUND = 1,
    ISOBAKE_START_OFF_MAP = 2,
    ISOBAKE_GOAL_OFF_MAP = 3,
    ISOBAKE_START_BLOCKED = 4,
    ISOBAKE_GOAL_BLOCKED = 5,
    ISOBAKE_NODE_LIMIT = 6, /* the search gave up, so there may yet be a way */
} isobake_outcome;

/* The stable word for an outcome, as a reply's `reason` spells it. Static, and never null. */
ISOBAKE_API const char *isobake_outcome_name(isobake_outcome outcome);

typedef struct isobake_path {
    /* The caller sets these. */
    /* Set it to sizeof this struct. */
    size_t size;
    /* The caller's room for the path's tiles. Default: write only the members below. */
    isobake_tile *nodes;
    /* How many tiles fit in `nodes`. */
    size_t capacity;

    /* The search writes these. */
    /* Whether there is a path. With `nearest`, it may end short of the goal. */
    bool found;
    /* ISOBAKE_FOUND, or why the goal was not reached. */
    isobake_outcome outcome;
    /* The number of tiles on the path, with the start and the goal. */
    size_t count;
    /* The sum of the costs of its steps. */
    int64_t cost;
    /* How many tiles the search reached. */
    size_t visited;
    /* The version of the terrain, or the revision of the daemon's map. */
    uint64_t version;
    /* If the goal was not reached, a sentence that says why and names both tiles. */
    char message[160];

    /* The caller may set this: room for `capacity` heights. A search with the `heights` option
     * writes the height of each node's floor, in world pixels, and any other writes 0. */
    int32_t *elevations;
} isobake_path;

#define ISOBAKE_MAX_PATH_RATIO 16

/* Asks for 0 pixels in `max_step`, `max_drop` or `headroom`, where 0 would mean the default. */
#define ISOBAKE_ZERO_PIXELS (-1)

typedef struct isobake_path_options {
    /* Set it to sizeof this struct. */
    size_t size;
    /* Never step diagonally. Default: step in eight directions. */
    bool four_directions;
    /* Where the goal is blocked, cut off or beyond `max_nodes`, give the path to the nearest tile
     * that the search reached. Default: give no path. */
    bool nearest;
    /* Remove needless corners, keeping to the path's floors and to its directions. The unsimplified
     * path must fit in `capacity`. Default: list every tile. */
    bool simplify;
    /* Settle for a path that costs up to this many times the cheapest, which can be found much
     * sooner. From 1 to ISOBAKE_MAX_PATH_RATIO. Default: 1. */
    double max_ratio;

    /* Walk on floors (terrain.h), and respect their heights. The members below apply only with
     * this, and are in world pixels. Default: ignore heights. */
    bool heights;
    /* Whether `from_z` and `to_z` are given. Default: start on the lowest open floor of `from`, and
     * end on any floor of `to`. */
    bool has_from_z, has_to_z;
    /* The path starts and ends on the floors nearest to these heights. */
    int32_t from_z, to_z;
    /* The greatest step up. Default: half a tile's height. */
    int32_t max_step;
    /* The greatest step down. Default: `max_step`. */
    int32_t max_drop;
    /* The room that the walker needs under a higher floor. Default: a tile's height. */
    int32_t headroom;
    ISOBAKE_SKIP_PADDING;
} isobake_path_options;

/* The memory for searches. One thread at a time may use it. */
typedef struct isobake_pathfinder isobake_pathfinder;

/* Creates a pathfinder whose searches reach `max_nodes` tiles at most: from 1 to ISOBAKE_MAX_NODES,
 * at under 70 bytes each on a map of any size. The caller owns it, and destroys it. */
ISOBAKE_API isobake_status isobake_pathfinder_create(size_t max_nodes, isobake_pathfinder **finder);

/* Accepts null. */
ISOBAKE_API void isobake_pathfinder_destroy(isobake_pathfinder *finder);

/* Searches for a path, and allocates nothing. ISOBAKE_OK says that `path` has the outcome, found or
 * not. ISOBAKE_TOO_LARGE says that only the nodes are missing, because `count` is more than
 * `capacity`. */
ISOBAKE_API isobake_status isobake_find_path(isobake_pathfinder *finder,
                                             const isobake_terrain *terrain, isobake_tile from,
                                             isobake_tile to, isobake_path *path);

/* The same with options, which may be null. ISOBAKE_BAD_REQUEST if one is out of range. */
ISOBAKE_API isobake_status isobake_find_path_with(isobake_pathfinder *finder,
                                                  const isobake_terrain *terrain, isobake_tile from,
                                                  isobake_tile to,
                                                  const isobake_path_options *options,
                                                  isobake_path *path);

/* Removes needless corners in place, leaving straight lines between the tiles' centres. A shortcut
 * touches no blocked tile, and enters none that costs more than the costliest on the stretch that
 * it replaces. A path that is empty or cannot be walked gives ISOBAKE_BAD_REQUEST, and one that is
 * longer than ISOBAKE_MAX_NODES steps ISOBAKE_TOO_LARGE. The path then stays as it was. */
ISOBAKE_API isobake_status isobake_simplify_path(const isobake_terrain *terrain,
                                                 isobake_tile *nodes, size_t *count);

#ifdef __cplusplus
}
#endif
#endif
