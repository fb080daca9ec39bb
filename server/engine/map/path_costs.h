/* What it costs to walk over a map, by the rules that one request chooses. */
#pragma once

#include "engine/map/draw_params.h"
#include "engine/map/map_reader.h"
#include "engine/map/map_terrain.h"

struct path_costs {
    isobake_terrain terrain; /* for searching; it points into this struct, so do not move that */

    const struct map *map;
    struct map_reader reader;
    uint32_t *by_tile;
    struct layer_set walls;
};

/* On a Tiled map, a cell costs what its topmost tile with the property says, or else 1. Any tile of
 * the collision layer blocks. A name whose `bytes` is null means the default: "cost", and no
 * collision layer. It borrows the map, and must be finished even on failure. */
bool path_costs_init(struct path_costs *costs, const struct map *map, struct text cost_property,
                     struct text collision_layer, struct fault *fault);
void path_costs_finish(struct path_costs *costs);
