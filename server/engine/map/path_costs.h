/* What it costs to walk over a map, by the rules that one request chooses. */
#pragma once

#include "engine/map/map_reader.h"
#include "engine/map/map_terrain.h"
#include "engine/map/path_rules.h"

struct path_costs {
    isobake_terrain terrain; /* for searching; it points into this struct, so do not move that */

    const struct map *map;
    struct map_reader reader;
    struct path_rules rules;
    bool is_open_ground;             /* an empty cell can be walked on */
    bool has_named_cost;             /* costs come from a property other than "cost" */
    uint16_t layers[MAP_MAX_LAYERS]; /* the tile layers; with heights, from the lowest up */
    size_t layer_count;
};

/* It borrows the map, and must be finished even on failure. With `heights`, a Tiled map's terrain
 * has floors. One thread at a time may read the terrain. */
bool path_costs_init(struct path_costs *costs, const struct map *map,
                     const struct path_rule_request *request, bool heights, struct fault *fault);

/* Call it after reading the terrain. Fails if testing shapes took so long that it was given up. */
bool path_costs_check(const struct path_costs *costs, struct fault *fault);

void path_costs_finish(struct path_costs *costs);
