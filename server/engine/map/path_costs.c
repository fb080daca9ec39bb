#include "engine/map/path_costs.h"

#include "engine/map/placement.h"

#include <string.h>

enum { MAX_SCANNED_BYTES = 64 << 20 }; /* of blocks, in looking for cheap tiles */

/* Flat ground */

/* The topmost tile that has a cost decides. */
static isobake_ground read_ground(void *context, isobake_tile at) {
    struct path_costs *costs = context;
    isobake_ground ground = {.tile = costs->is_open_ground, .cost = 1};
    for (size_t i = 0; i < costs->layer_count; i++) {
        uint32_t cell = map_reader_cell(&costs->reader, costs->layers[i], at.x, at.y);
        if (!cell)
            continue;
        const struct tile_rule *rule = &costs->rules.tiles[cell & CELL_ID_MASK];
        if (path_rules_block(&costs->rules, costs->layers[i], cell))
            return (isobake_ground){.tile = cell};
        ground = (isobake_ground){cell, rule->elevation, rule->has_cost ? rule->cost : ground.cost};
    }
    if (costs->rules.obstacles.count && ground.tile && ground.cost &&
        obstacles_cover(&costs->rules.obstacles, at, 0, 0))
        ground.cost = 0;
    return ground;
}

static int16_t read_height(void *context, isobake_tile corner) {
    return map_reader_height(&((struct path_costs *)context)->reader, corner.x, corner.y);
}

/* Cheap blocks */

static bool is_cheaper(const struct path_costs *costs, uint32_t cell, uint32_t cost) {
    uint32_t own = costs->rules.tiles[cell & CELL_ID_MASK].cost;
    return own && own < cost;
}

/* A tree sums up only its tiles' default costs, so for another property the cells are read. */
static bool may_be_cheaper(const struct path_costs *costs, const struct node *node, uint32_t cost) {
    if (!costs->has_named_cost)
        return node->summary.least_cost && node->summary.least_cost < cost;
    if (node->level)
        return true;
    const uint32_t *cells = ((const struct block *)node)->cells;
    if (!memcmp(cells, cells + 1, (BLOCK_CELLS - 1) * sizeof *cells))
        return is_cheaper(costs, cells[0], cost);
    for (size_t i = 0; i < BLOCK_CELLS; i++)
        if (is_cheaper(costs, cells[i], cost))
            return true;
    return false;
}

static bool visit_cheap_nodes(const struct path_costs *costs, const struct node *node,
                              uint32_t cost, block_visitor *visit, void *context) {
    if (!node || !may_be_cheaper(costs, node, cost))
        return true;
    if (node->level == 0)
        return visit(node->bx, node->by, context);
    for (int i = 0; i < BRANCH_CHILDREN; i++)
        if (!visit_cheap_nodes(costs, ((const struct branch *)node)->children[i], cost, visit,
                               context))
            return false;
    return true;
}

static bool find_cheap_blocks(const isobake_terrain *terrain, uint32_t cost, block_visitor *visit,
                              void *context) {
    const struct path_costs *costs = terrain->source.context;
    for (size_t i = 0; i < costs->layer_count; i++)
        if (!visit_cheap_nodes(costs, costs->map->trees[costs->layers[i]].root, cost, visit,
                               context))
            return false;
    return true;
}

static bool can_find_cheap_blocks(const struct path_costs *costs) {
    size_t bytes = 0;
    for (size_t i = 0; costs->has_named_cost && i < costs->layer_count; i++) {
        const struct node *root = costs->map->trees[costs->layers[i]].root;
        bytes += root ? root->summary.bytes : 0;
    }
    return !map_is_generated(costs->map) && bytes <= MAX_SCANNED_BYTES;
}

/* Floors */

static int32_t elevation_of(const struct path_costs *costs, size_t i) {
    return layer_elevation(&costs->map->def->layers[costs->layers[i]]);
}

/* Designers nudge layers by a few pixels, which makes no new floor. */
static int32_t nudge_of(const struct path_costs *costs) {
    return costs->map->def->grid.tile_h / 4;
}

/* A tile whose layer is no higher than the floor below it lies on that floor, and changes it. */
static size_t lay_tile(const struct path_costs *costs, isobake_floor *floors, size_t count,
                       int32_t base, const struct tile_rule *rule) {
    isobake_floor *top = &floors[count ? count - 1 : 0];
    if (!count || base > top->elevation + top->rise + nudge_of(costs)) {
        if (count == ISOBAKE_MAX_FLOORS)
            return count;
        top = &floors[count++];
        *top = (isobake_floor){.elevation = base, .cost = 1};
    }
    if (rule->has_height) {
        int32_t underside = top->elevation - top->thickness;
        top->elevation = base + rule->elevation;
        top->thickness = (int32_t)max64(top->elevation - underside, 0);
        top->rise = rule->rise;
    }
    if (rule->has_cost)
        top->cost = rule->cost;
    return count;
}

/* Whether a tile or a shape that blocks lies at the height of this floor. */
static bool is_obstructed(struct path_costs *costs, isobake_tile at, isobake_floor floor,
                          bool has_walls) {
    int64_t low = floor.elevation - floor.thickness - nudge_of(costs);
    int64_t high = floor.elevation + floor.rise + nudge_of(costs);
    for (size_t i = 0; has_walls && i < costs->layer_count; i++)
        if (elevation_of(costs, i) >= low && elevation_of(costs, i) <= high &&
            path_rules_block(&costs->rules, costs->layers[i],
                             map_cell(costs->map, costs->layers[i], at.x, at.y)))
            return true;
    return obstacles_cover(&costs->rules.obstacles, at, low, high);
}

static size_t read_floors(void *context, isobake_tile at, isobake_floor *floors) {
    struct path_costs *costs = context;
    size_t count = 0;
    bool has_walls = false, lacks_ground = costs->is_open_ground;
    for (size_t i = 0; i < costs->layer_count; i++) {
        uint32_t cell = map_cell(costs->map, costs->layers[i], at.x, at.y);
        bool blocks = path_rules_block(&costs->rules, costs->layers[i], cell);
        has_walls |= blocks;
        if (!cell || blocks)
            continue;
        if (lacks_ground && elevation_of(costs, i) > 0)
            count = lay_tile(costs, floors, count, 0, &(struct tile_rule){0});
        lacks_ground = false;
        count = lay_tile(costs, floors, count, elevation_of(costs, i),
                         &costs->rules.tiles[cell & CELL_ID_MASK]);
    }
    if (lacks_ground)
        count = lay_tile(costs, floors, count, 0, &(struct tile_rule){0});
    for (size_t i = 0; i < count; i++)
        if (floors[i].cost && is_obstructed(costs, at, floors[i], has_walls))
            floors[i].cost = 0;
    return count;
}

/* An insertion sort, so layers of one height stay in paint order. */
static void list_layers(struct path_costs *costs, bool by_height) {
    const struct map_def *def = costs->map->def;
    for (size_t layer = 0; layer < def->layer_count; layer++) {
        if (def->layers[layer].kind != LAYER_TILES)
            continue;
        size_t at = costs->layer_count++;
        for (; by_height && at > 0 &&
               elevation_of(costs, at - 1) > layer_elevation(&def->layers[layer]);
             at--)
            costs->layers[at] = costs->layers[at - 1];
        costs->layers[at] = (uint16_t)layer;
    }
}

bool path_costs_init(struct path_costs *costs, const struct map *map,
                     const struct path_rule_request *request, bool heights, struct fault *fault) {
    *costs = (struct path_costs){.terrain = map_terrain(map),
                                 .map = map,
                                 .reader.map = map,
                                 .is_open_ground = request->collision_only,
                                 .has_named_cost = path_rules_name_a_cost(request)};
    if (!path_rules_init(&costs->rules, map, request, heights, fault))
        return false;
    list_layers(costs, heights);
    isobake_terrain_functions *source = &costs->terrain.source;
    source->ground = read_ground;
    source->height = source->height ? read_height : NULL;
    source->floors = heights && !map->def->has_palette ? read_floors : NULL;
    source->context = costs;
    source->least_cost = costs->rules.least_cost;
    if (can_find_cheap_blocks(costs))
        costs->terrain.find_cheap_blocks = find_cheap_blocks;
    return true;
}

bool path_costs_check(const struct path_costs *costs, struct fault *fault) {
    return costs->rules.obstacles.edges_left >= 0 ||
           FAIL(fault, ISOBAKE_TOO_LARGE,
                "the collision shapes have too many edges to test against so many cells");
}

void path_costs_finish(struct path_costs *costs) {
    map_reader_finish(&costs->reader);
    path_rules_finish(&costs->rules);
}
