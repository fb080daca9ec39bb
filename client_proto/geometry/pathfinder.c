/* A*. Of the tiles that promise the same total, the one nearest the goal goes first, which keeps a
 * search on open ground to a narrow band. Among those the first one reached wins. */
#include "geometry/pathfinder.h"

#include "geometry/outcome.h"
#include "geometry/steps.h"
#include "geometry/terrain_internal.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 1024 };

struct path_node {
    isobake_tile tile;
    uint64_t cost; /* of the best way here so far */
    uint32_t slot;
    uint16_t tile_cost;
    uint8_t step; /* by which that way arrives; STEP_COUNT at the start */
};

struct path_search {
    isobake_pathfinder *finder;
    const isobake_terrain *terrain;
    isobake_tile goal;
    isobake_outcome outcome;
    isobake_status status;
};

static bool same_tile(isobake_tile a, isobake_tile b) {
    return a.x == b.x && a.y == b.y;
}

/* The tile's slot, or the empty one where it belongs. The factors are 2^64 over the plastic number
 * and over its square, which spread a patch of the plane evenly. */
static uint32_t find_slot(const isobake_pathfinder *finder, isobake_tile tile) {
    uint64_t hash = (uint64_t)tile.x * UINT64_C(0xc13fa9a902a6328f) +
                    (uint64_t)tile.y * UINT64_C(0x91e10da5c79e7b1d);
    uint32_t slot = (uint32_t)(hash >> (64 - finder->slot_bits));
    while (finder->slots[slot] && !same_tile(finder->nodes[finder->slots[slot] - 1].tile, tile))
        slot = (slot + 1) & ((UINT32_C(1) << finder->slot_bits) - 1);
    return slot;
}

static const struct path_node *find_node(const isobake_pathfinder *finder, isobake_tile tile) {
    return &finder->nodes[finder->slots[find_slot(finder, tile)] - 1];
}

static void index_node(isobake_pathfinder *finder, uint32_t index) {
    struct path_node *node = &finder->nodes[index];
    node->slot = find_slot(finder, node->tile);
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

/* The octile distance at the terrain's least cost never overestimates, and falls by no more than a
 * step costs. So a tile's way is the best once it leaves the frontier. */
static struct frontier_entry entry_of(const struct path_search *search, uint32_t index) {
    const struct path_node *node = &search->finder->nodes[index];
    int64_t dx = llabs((int64_t)node->tile.x - search->goal.x);
    int64_t dy = llabs((int64_t)node->tile.y - search->goal.y);
    uint64_t left =
        (uint64_t)(STRAIGHT_COST * max64(dx, dy) + (DIAGONAL_COST - STRAIGHT_COST) * min64(dx, dy));
    return frontier_entry(node->cost + left * search->terrain->source.least_cost, left, index);
}

static bool is_going(const struct path_search *search) {
    return search->outcome == ISOBAKE_UNREACHABLE && search->status == ISOBAKE_OK;
}

static void add_node(struct path_search *search, struct path_node node) {
    isobake_pathfinder *finder = search->finder;
    if (finder->count == finder->max_nodes) {
        search->outcome = ISOBAKE_NODE_LIMIT;
        return;
    }
    int64_t doubled = max64(2 * (int64_t)finder->count, FIRST_CAPACITY);
    if (finder->count == finder->capacity &&
        !reserve(finder, (size_t)min64(doubled, (int64_t)finder->max_nodes))) {
        search->status = ISOBAKE_NO_MEMORY;
        return;
    }
    uint32_t index = (uint32_t)finder->count++;
    finder->nodes[index] = node;
    index_node(finder, index);
    frontier_add(&finder->frontier, entry_of(search, index));
}

/* False if the tile that the step leads to is blocked. */
static bool try_step(struct path_search *search, const struct path_node *from, uint8_t step) {
    isobake_pathfinder *finder = search->finder;
    isobake_tile tile = {from->tile.x + steps[step].dx, from->tile.y + steps[step].dy};
    uint32_t known = finder->slots[find_slot(finder, tile)];
    uint16_t tile_cost = known ? finder->nodes[known - 1].tile_cost
                               : (uint16_t)terrain_ground(search->terrain, tile.x, tile.y).cost;
    if (!tile_cost)
        return false;
    uint64_t cost = from->cost + (uint64_t)steps[step].cost * tile_cost;
    if (!known) {
        add_node(search, (struct path_node){tile, cost, 0, tile_cost, step});
        return true;
    }
    struct path_node *node = &finder->nodes[known - 1];
    if (cost < node->cost && finder->frontier.places[known - 1] != FRONTIER_ABSENT) {
        node->cost = cost;
        node->step = step;
        frontier_improve(&finder->frontier, entry_of(search, known - 1));
    }
    return true;
}

static void explore(struct path_search *search, isobake_tile start) {
    isobake_pathfinder *finder = search->finder;
    add_node(search, (struct path_node){.tile = start, .tile_cost = 1, .step = STEP_COUNT});
    while (is_going(search) && finder->frontier.count) {
        struct path_node from = finder->nodes[frontier_take(&finder->frontier)];
        if (same_tile(from.tile, search->goal))
            search->outcome = ISOBAKE_FOUND;
        else if (finder->unwanted && atomic_load_explicit(finder->unwanted, memory_order_relaxed))
            search->status = ISOBAKE_FAILED;
        unsigned blocked = 0;
        for (int step = 0; step < STEP_COUNT && is_going(search); step++)
            if (!step_cuts_corner(step, blocked) && !try_step(search, &from, (uint8_t)step))
                blocked |= 1u << step;
    }
}

static isobake_outcome check_ends(const isobake_terrain *terrain, isobake_tile from,
                                  isobake_tile to) {
    if (!isobake_terrain_contains(terrain, from))
        return ISOBAKE_START_OFF_MAP;
    if (!isobake_terrain_contains(terrain, to))
        return ISOBAKE_GOAL_OFF_MAP;
    if (!isobake_terrain_ground(terrain, from).cost)
        return ISOBAKE_START_BLOCKED;
    return isobake_terrain_ground(terrain, to).cost ? ISOBAKE_UNREACHABLE : ISOBAKE_GOAL_BLOCKED;
}

static void forget_nodes(isobake_pathfinder *finder) {
    while (finder->count)
        finder->slots[finder->nodes[--finder->count].slot] = 0;
    finder->frontier.count = 0;
}

/* Null before the start. */
static const struct path_node *node_before(const isobake_pathfinder *finder,
                                           const struct path_node *node) {
    if (node->step == STEP_COUNT)
        return NULL;
    struct step step = steps[node->step];
    return find_node(finder, (isobake_tile){node->tile.x - step.dx, node->tile.y - step.dy});
}

void pathfinder_trace(const isobake_pathfinder *finder, isobake_tile goal, isobake_tile *nodes,
                      size_t count) {
    for (const struct path_node *node = find_node(finder, goal); node;
         node = node_before(finder, node))
        nodes[--count] = node->tile;
}

isobake_status isobake_find_path(isobake_pathfinder *finder, const isobake_terrain *terrain,
                                 isobake_tile from, isobake_tile to, isobake_path *path) {
    if (path->size < sizeof *path)
        return ISOBAKE_BAD_REQUEST;
    struct path_search search = {finder, terrain, to, check_ends(terrain, from, to), ISOBAKE_OK};
    forget_nodes(finder);
    if (is_going(&search))
        explore(&search, from);
    if (search.status != ISOBAKE_OK)
        return search.status;
    *path = (isobake_path){.size = path->size,
                           .nodes = path->nodes,
                           .capacity = path->capacity,
                           .found = search.outcome == ISOBAKE_FOUND,
                           .outcome = search.outcome,
                           .visited = finder->count,
                           .version = terrain->version};
    if (!path->found) {
        outcome_explain(path, from, to);
        return ISOBAKE_OK;
    }
    const struct path_node *goal = find_node(finder, to);
    path->cost = (int64_t)goal->cost;
    for (const struct path_node *node = goal; node; node = node_before(finder, node))
        path->count++;
    if (path->nodes && path->count > path->capacity)
        return ISOBAKE_TOO_LARGE;
    if (path->nodes)
        pathfinder_trace(finder, to, path->nodes, path->count);
    return ISOBAKE_OK;
}
