#include "engine/map/path_costs.h"

#include <stdlib.h>

#define COST_UNSET UINT32_MAX /* the tile lacks the property */

static const struct property *find_property(const struct tile *tile, struct text name) {
    for (size_t i = 0; tile && i < tile->properties.count; i++)
        if (text_is(name, tile->properties.items[i].name))
            return &tile->properties.items[i];
    return NULL;
}

static double number_in(const struct property *property) {
    switch (property->type) {
    case PROPERTY_INT:
        return (double)property->integer;
    case PROPERTY_FLOAT:
        return property->number;
    case PROPERTY_BOOL:
        return property->boolean;
    case PROPERTY_STRING: {
        char *end;
        double number = strtod(property->string, &end);
        return end == property->string || *end ? NAN : number;
    }
    default:
        return NAN;
    }
}

/* The loader has already worked out "cost", and has warned of what it could not use. */
static bool read_costs(struct path_costs *costs, struct text name, struct fault *fault) {
    const struct tileset *set = &costs->map->def->tileset;
    costs->by_tile = calloc(set->capacity + 1, sizeof *costs->by_tile);
    if (!costs->by_tile)
        return fail_no_memory(fault);
    bool named = name.bytes && !text_is(name, "cost"), used = false;
    for (size_t id = 0; id < set->capacity; id++) {
        const struct property *property =
            find_property(set->tiles[id], named ? name : text_of("cost"));
        costs->by_tile[id] = COST_UNSET;
        if (!property)
            continue;
        double cost = named ? number_in(property) : set->tiles[id]->cost;
        if (!(cost >= 0 && cost <= ISOBAKE_MAX_COST))
            return FAIL(fault, ISOBAKE_BAD_REQUEST,
                        "cost_property: '%.*s' of tile %zu is not a number from 0 to %d",
                        TEXT_ARG(name), id, ISOBAKE_MAX_COST);
        costs->by_tile[id] = (uint32_t)ceil(cost);
        used = true;
    }
    return used || !named ||
           FAIL(fault, ISOBAKE_BAD_REQUEST, "cost_property: no tile has a property '%.*s'",
                TEXT_ARG(name));
}

static bool find_walls(struct path_costs *costs, struct text name, struct fault *fault) {
    const struct map_def *def = costs->map->def;
    bool found = false;
    for (size_t i = 0; i < def->layer_count; i++) {
        if (def->layers[i].kind == LAYER_TILES && text_is(name, def->layers[i].name)) {
            layer_set_put(&costs->walls, i, true);
            found = true;
        }
    }
    return found || FAIL(fault, ISOBAKE_BAD_REQUEST,
                         "collision_layer: the map has no tile layer '%.*s'", TEXT_ARG(name));
}

static isobake_ground read_ground(void *context, isobake_tile at) {
    const struct path_costs *costs = context;
    isobake_ground ground = {.cost = 1};
    for (size_t layer = 0; layer < costs->map->def->layer_count; layer++) {
        uint32_t cell = map_cell(costs->map, layer, at.x, at.y);
        if (!cell)
            continue;
        if (layer_set_has(&costs->walls, layer))
            return (isobake_ground){.tile = cell};
        ground.tile = cell;
        if (costs->by_tile[cell & CELL_ID_MASK] != COST_UNSET)
            ground.cost = costs->by_tile[cell & CELL_ID_MASK];
    }
    return ground;
}

static isobake_ground read_palette_ground(void *context, isobake_tile at) {
    struct path_costs *costs = context;
    uint32_t cell = map_reader_cell(&costs->reader, 0, at.x, at.y);
    const struct tile *tile = tileset_find(&costs->map->def->tileset, cell);
    return tile ? (isobake_ground){cell, tile->elevation, tile->cost} : (isobake_ground){0};
}

/* Of every tile in the set, placed or not. */
static uint32_t least_cost(const struct path_costs *costs) {
    const struct tileset *set = &costs->map->def->tileset;
    uint32_t least = ISOBAKE_MAX_COST;
    for (size_t id = 0; id < set->capacity; id++) {
        if (!set->tiles[id])
            continue;
        uint32_t cost = costs->by_tile ? costs->by_tile[id] : set->tiles[id]->cost;
        if (cost)
            least = (uint32_t)min64(least, cost == COST_UNSET ? 1 : cost);
    }
    return least;
}

bool path_costs_init(struct path_costs *costs, const struct map *map, struct text cost_property,
                     struct text collision_layer, struct fault *fault) {
    *costs = (struct path_costs){.terrain = map_terrain(map), .map = map, .reader.map = map};
    if (map->def->has_palette && (cost_property.bytes || collision_layer.bytes))
        return FAIL(fault, ISOBAKE_BAD_REQUEST,
                    "%s is for Tiled maps: this map's costs are in its palette",
                    cost_property.bytes ? "cost_property" : "collision_layer");
    if (!map->def->has_palette) {
        if (!read_costs(costs, cost_property, fault) ||
            (collision_layer.bytes && !find_walls(costs, collision_layer, fault)))
            return false;
        costs->terrain.source.ground = read_ground;
        costs->terrain.source.context = costs;
    } else {
        costs->terrain.source.ground = read_palette_ground;
        costs->terrain.source.height = NULL; /* no search asks for one */
        costs->terrain.source.context = costs;
    }
    /* A cheap tile that the map never uses would make every search wider than it need be. */
    bool known = map->least_cost && !cost_property.bytes;
    costs->terrain.source.least_cost = known ? map->least_cost : least_cost(costs);
    return true;
}

void path_costs_finish(struct path_costs *costs) {
    map_reader_finish(&costs->reader);
    free(costs->by_tile);
}
