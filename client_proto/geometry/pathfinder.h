/* The inside of a pathfinder. It keeps only the tiles that a search has reached, in a hash table,
 * so neither its memory nor its time depends on the size of the map.
 *
 * The engine makes one on its stack with only `max_nodes` set, which allocates as it searches. */
#pragma once

#include "geometry/frontier.h"

#include <isobake/path.h>

#include <stdatomic.h>

struct isobake_pathfinder {
    size_t max_nodes;
    const atomic_bool *unwanted; /* unless null, the search ends with ISOBAKE_FAILED once true */

    struct path_node *nodes; /* in the order in which they were reached */
    size_t count, capacity;
    uint32_t *slots; /* a node's index plus 1, or 0; at most half of them are used */
    int slot_bits;
    struct frontier frontier;
};

void pathfinder_finish(isobake_pathfinder *finder);

/* Writes the nodes of the path to `goal` that was just found. `count` is its number of nodes. */
void pathfinder_trace(const isobake_pathfinder *finder, isobake_tile goal, isobake_tile *nodes,
                      size_t count);
