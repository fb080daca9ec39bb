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

#define ISOBAKE_MAX_NODES (1 << 22)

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
    /* Whether there is a path. */
    bool found;
    /* ISOBAKE_FOUND, or why not. */
    isobake_outcome outcome;
    /* The number of tiles on the path, with the start and the goal. */
    size_t count;
    /* The sum of the costs of its steps. */
    int64_t cost;
    /* How many tiles the search reached. */
    size_t visited;
    /* The version of the terrain, or the revision of the daemon's map. */
    uint64_t version;
    /* If none was found, a sentence that says why and names both tiles. */
    char message[160];
} isobake_path;

/* The memory for searches. One thread at a time may use it. */
typedef struct isobake_pathfinder isobake_pathfinder;

/* Its searches reach `max_nodes` tiles at most: from 1 to ISOBAKE_MAX_NODES, at under 70 bytes each
 * on a map of any size. The caller owns it, and destroys it. */
ISOBAKE_API isobake_status isobake_pathfinder_create(size_t max_nodes, isobake_pathfinder **finder);

/* Accepts null. */
ISOBAKE_API void isobake_pathfinder_destroy(isobake_pathfinder *finder);

/* Allocates nothing. ISOBAKE_OK says that `path` has the outcome, found or not. ISOBAKE_TOO_LARGE
 * says that only the nodes are missing, because `count` is more than `capacity`. */
ISOBAKE_API isobake_status isobake_find_path(isobake_pathfinder *finder,
                                             const isobake_terrain *terrain, isobake_tile from,
                                             isobake_tile to, isobake_path *path);

/* Removes needless corners in place, leaving straight lines between the tiles' centres. A shortcut
 * touches no blocked tile, and enters none that costs more than the costliest on the stretch that
 * it replaces. A path that is empty or cannot be walked gives ISOBAKE_BAD_REQUEST, and one that is
 * longer than ISOBAKE_MAX_NODES steps ISOBAKE_TOO_LARGE. Either stays as it was. */
ISOBAKE_API isobake_status isobake_simplify_path(const isobake_terrain *terrain,
                                                 isobake_tile *nodes, size_t *count);

#ifdef __cplusplus
}
#endif
#endif
