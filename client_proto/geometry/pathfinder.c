#include "geometry/pathfinder.h"

#include "geometry/steps.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 1024 };

static void index_node(isobake_pathfinder *finder, uint32_t index) {
    struct path_node *node = &finder->nodes[index];
    node->slot = pathfinder_slot(finder, node->tile, node->floor);
    finder->slots[node->slot] = index + 1;
}

static bool reserve(isobake_pathfinder *finder, size_t capacity) {
    struct path_node *nodes = realloc(finder->nodes, capacity * sizeof *nodes);
    if (!nodes)
        return false;
    finder->nodes = nodes;
    int bits = 1;
    while ((size_t)1 << bits < 2 * capacity)
        bits++;
    uint32_t *slots = calloc((size_t)1 << bits, sizeof *slots);
    if (!slots || !frontier_reserve(&finder->frontier, capacity)) {
        free(slots);
        return false;
    }
    free(finder->slots);
    finder->slots = slots;
    finder->slot_bits = bits;
    finder->capacity = capacity;
    for (uint32_t i = 0; i < finder->count; i++)
        index_node(finder, i);
    return true;
}

isobake_status isobake_pathfinder_create(size_t max_nodes, isobake_pathfinder **finder) {
    *finder = NULL;
    if (!max_nodes || max_nodes > ISOBAKE_MAX_NODES)
        return max_nodes ? ISOBAKE_TOO_LARGE : ISOBAKE_BAD_REQUEST;
    isobake_pathfinder *made = calloc(1, sizeof *made);
    if (!made || !reserve(made, max_nodes)) {
        isobake_pathfinder_destroy(made);
        return ISOBAKE_NO_MEMORY;
    }
    made->max_nodes = max_nodes;
    *finder = made;
    return ISOBAKE_OK;
}

void pathfinder_finish(isobake_pathfinder *finder) {
    free(finder->nodes);
    free(finder->slots);
    frontier_finish(&finder->frontier);
}

void isobake_pathfinder_destroy(isobake_pathfinder *finder) {
    if (finder)
        pathfinder_finish(finder);
    free(finder);
}

void pathfinder_clear(isobake_pathfinder *finder) {
    while (finder->count)
        finder->slots[finder->nodes[--finder->count].slot] = 0;
    finder->frontier.count = 0;
}

bool pathfinder_grow(isobake_pathfinder *finder) {
    int64_t doubled = max64(2 * (int64_t)finder->count, FIRST_CAPACITY);
    return reserve(finder, (size_t)min64(doubled, (int64_t)finder->max_nodes));
}

const struct path_node *pathfinder_before(const isobake_pathfinder *finder,
                                          const struct path_node *node) {
    if (node->step == STEP_COUNT)
        return NULL;
    struct step step = steps[node->step];
    isobake_tile tile = {node->tile.x - step.dx, node->tile.y - step.dy};
    return &finder->nodes[finder->slots[pathfinder_slot(finder, tile, node->floor_before)] - 1];
}
