/* The cost of walking onto each cell of a rectangle, as a path would reckon it without heights. */
#pragma once

#include "engine/engine.h"
#include "engine/map/path_rules.h"
#include "util/budget.h"

enum { READ_MAX_COSTS = BUDGET(24) };

struct read_costs_request {
    struct text map;
    struct box box;       /* within GRID_LIMIT; empty for the whole map */
    bool in_editor_cells; /* the box is of Tiled's columns and rows */
    struct path_rule_request rules;
};

struct read_costs_result {
    int64_t revision;
    isobake_grid grid;
    struct box box;
    uint16_t *costs; /* row by row; 0 blocks */
};

/* It ends on a background or a search thread. */
bool engine_read_costs(struct task *task, const struct read_costs_request *request,
                       struct read_costs_result *result);
