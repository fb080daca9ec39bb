/* The inside of a pathfinder. It keeps only the tiles that a search has reached, in a hash table,
 * so neither its memory nor its time depends on the size of the map.
 *
 * The engine makes one on its stack with only `max_nodes` set, which allocates as it searches. */
#pragma once

#include "geometry/floors.h"
#include "geometry/frontier.h"

#include <isobake/path.h>

/* One floor of a tile. Without heights there is only floor 0. */
struct path_node {
    isobake_tile tile;
    uint64_t cost; /* of the best way here so far */
    uint32_t slot;
    uint16_t tile_cost;
    uint8_t step; /* by which that way arrives; STEP_COUNT at the start */
    uint8_t floor : 4, floor_before : 4;
};

_Static_assert(ISOBAKE_MAX_FLOORS <= 16, "a node has four bits for a floor");

enum { PATH_CHECK_INTERVAL = 256 };

struct isobake_pathfinder {
    size_t max_nodes;
    /* Optional. It is called every PATH_CHECK_INTERVAL nodes, and false ends the search with
     * ISOBAKE_FAILED. */
    bool (*goes_on)(void *context);
    void *context;

    struct path_node *nodes; /* in the order in which they were reached */
    size_t count, capacity;
    uint32_t *slots; /* a node's index plus 1, or 0; at most half of them are used */
    int slot_bits;
    struct frontier frontier;

    /* Of the last search. */
    isobake_path_options options;
    struct walker walker;
    uint32_t end; /* the index of the node at which its path ends */
};

void pathfinder_finish(isobake_pathfinder *finder);

/* Forgets every node, and keeps the memory. */
void pathfinder_clear(isobake_pathfinder *finder);

/* Makes room for more nodes, up to `max_nodes`. False without memory. */
bool pathfinder_grow(isobake_pathfinder *finder);

/* The node's slot, or the empty one where it belongs. The factors are 2^64 over the plastic number
 * and over its square, which spread a patch of the plane evenly. */
static inline uint32_t pathfinder_slot(const isobake_pathfinder *finder, isobake_tile tile,
                                       unsigned floor) {
    uint64_t hash = (uint64_t)tile.x * UINT64_C(0xc13fa9a902a6328f) +
                    ((uint64_t)tile.y + (floor << 20)) * UINT64_C(0x91e10da5c79e7b1d);
    uint32_t slot = (uint32_t)(hash >> (64 - finder->slot_bits));
    for (; finder->slots[slot]; slot = (slot + 1) & ((UINT32_C(1) << finder->slot_bits) - 1)) {
        const struct path_node *node = &finder->nodes[finder->slots[slot] - 1];
        if (node->tile.x == tile.x && node->tile.y == tile.y && node->floor == floor)
            break;
    }
    return slot;
}

/* The node before this one on the best way to it. Null before the start. */
const struct path_node *pathfinder_before(const isobake_pathfinder *finder,
                                          const struct path_node *node);

/* Writes the path that was just found to the `nodes` and `elevations` of `path`, which have room
 * for its `count`. With the `simplify` option, `count` may then fall. */
void pathfinder_trace(const isobake_pathfinder *finder, const isobake_terrain *terrain,
                      isobake_path *path);
