/* Dijkstra's search, backwards from all the goals at once. */
#include <isobake/flow.h>

#include "geometry/frontier.h"
#include "geometry/steps.h"
#include "geometry/terrain_internal.h"

#include <stdlib.h>

enum { MAX_FLOW_TILES = 1 << 26 };

#define UNREACHED UINT64_MAX

struct flow_cell {
    uint64_t cost;
    uint32_t goal;
    uint16_t tile_cost;
    uint8_t step; /* by which the search arrived, so a walker takes it backwards */
};

struct isobake_flow {
    int64_t columns, rows;
    struct box window;       /* empty until it is built */
    struct flow_cell *cells; /* row by row, inside a border of blocked ones */
    struct frontier frontier;
    uintptr_t terrain; /* only to compare: it may be gone */
    uint64_t version;
};

_Static_assert(3 * (MAX_FLOW_TILES + 2) < 1 << FRONTIER_ITEM_BITS, "even one row, with its border");

isobake_status isobake_flow_create(int32_t columns, int32_t rows, isobake_flow **flow) {
    *flow = NULL;
    if (columns < 1 || rows < 1)
        return ISOBAKE_BAD_REQUEST;
    if ((int64_t)columns * rows > MAX_FLOW_TILES)
        return ISOBAKE_TOO_LARGE;
    isobake_flow *made = calloc(1, sizeof *made);
    if (!made)
        return ISOBAKE_NO_MEMORY;
    size_t count = (size_t)(columns + 2) * (size_t)(rows + 2);
    made->columns = columns;
    made->rows = rows;
    made->cells = calloc(count, sizeof *made->cells);
    if (!made->cells || !frontier_reserve(&made->frontier, count)) {
        isobake_flow_destroy(made);
        return ISOBAKE_NO_MEMORY;
    }
    *flow = made;
    return ISOBAKE_OK;
}

void isobake_flow_destroy(isobake_flow *flow) {
    if (!flow)
        return;
    frontier_finish(&flow->frontier);
    free(flow->cells);
    free(flow);
}

static uint32_t cell_index(const isobake_flow *flow, int64_t x, int64_t y) {
    return (uint32_t)((y - flow->window.y0 + 1) * (flow->columns + 2) + x - flow->window.x0 + 1);
}

/* Every step costs, so the neighbours on a cell's best ways are expanded before it. */
static void offer(isobake_flow *flow, uint32_t index, uint64_t cost, uint32_t goal, int step) {
    struct flow_cell *cell = &flow->cells[index];
    if (cost > cell->cost || (cost == cell->cost && goal >= cell->goal))
        return;
    if (cell->cost == UNREACHED)
        frontier_add(&flow->frontier, frontier_entry(cost, 0, index));
    else
        frontier_improve(&flow->frontier, frontier_entry(cost, 0, index));
    *cell = (struct flow_cell){cost, goal, cell->tile_cost, (uint8_t)step};
}

static void spread(isobake_flow *flow, uint32_t index) {
    struct flow_cell from = flow->cells[index];
    unsigned blocked = 0;
    for (int step = 0; step < STEP_COUNT; step++) {
        uint32_t to = (uint32_t)(index + steps[step].dy * (flow->columns + 2) + steps[step].dx);
        if (!flow->cells[to].tile_cost)
            blocked |= 1u << step;
        else if (!step_cuts_corner(step, blocked))
            offer(flow, to, from.cost + (uint64_t)steps[step].cost * from.tile_cost, from.goal,
                  step);
    }
}

isobake_status isobake_flow_build(isobake_flow *flow, const isobake_terrain *terrain,
                                  isobake_tile origin, const isobake_tile *goals,
                                  size_t goal_count) {
    struct box window =
        box_moved((struct box){0, 0, flow->columns, flow->rows}, origin.x, origin.y);
    if (!goals || !goal_count || goal_count > INT32_MAX)
        return ISOBAKE_BAD_REQUEST;
    for (const isobake_tile *goal = goals; goal < goals + goal_count; goal++)
        if (!box_contains(window, goal->x, goal->y) || !isobake_terrain_ground(terrain, *goal).cost)
            return ISOBAKE_BAD_REQUEST;
    flow->window = window;
    flow->terrain = (uintptr_t)terrain;
    flow->version = terrain->version;
    for (int64_t y = window.y0; y < window.y1; y++)
        for (int64_t x = window.x0; x < window.x1; x++)
            flow->cells[cell_index(flow, x, y)] = (struct flow_cell){
                .cost = UNREACHED, .tile_cost = (uint16_t)terrain_ground(terrain, x, y).cost};
    for (uint32_t i = 0; i < goal_count; i++)
        offer(flow, cell_index(flow, goals[i].x, goals[i].y), 0, i, STEP_COUNT);
    while (flow->frontier.count)
        spread(flow, frontier_take(&flow->frontier));
    return ISOBAKE_OK;
}

uint64_t isobake_flow_version(const isobake_flow *flow) {
    return flow->version;
}

isobake_status isobake_flow_check(const isobake_flow *flow, const isobake_terrain *terrain) {
    bool current = flow->terrain == (uintptr_t)terrain && flow->version == terrain->version;
    return current ? ISOBAKE_OK : ISOBAKE_STALE;
}

bool isobake_flow_at(const isobake_flow *flow, isobake_tile tile, isobake_flow_step *step) {
    if (!box_contains(flow->window, tile.x, tile.y))
        return false;
    const struct flow_cell *cell = &flow->cells[cell_index(flow, tile.x, tile.y)];
    if (cell->cost == UNREACHED)
        return false;
    if (cell->step != STEP_COUNT)
        tile = (isobake_tile){tile.x - steps[cell->step].dx, tile.y - steps[cell->step].dy};
    *step = (isobake_flow_step){tile, (int64_t)cell->cost, cell->goal};
    return true;
}
