#include "engine/map/path_costs.h"

#include <stdlib.h>

#define NO_SAY UINT32_MAX /* the tile lacks the property */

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
static bool read_costs(struct tariff *tariff, struct text name, struct fault *fault) {
    const struct tileset *set = &tariff->map->plan->tileset;
    tariff->costs = calloc(set->capacity + 1, sizeof *tariff->costs);
    if (!tariff->costs)
        return fail_no_memory(fault);
    bool named = name.bytes && !text_is(name, "cost"), used = false;
    for (size_t id = 0; id < set->capacity; id++) {
        const struct property *property =
            find_property(set->tiles[id], named ? name : text_of("cost"));
        tariff->costs[id] = NO_SAY;
        if (!property)
            continue;
        double cost = named ? number_in(property) : set->tiles[id]->cost;
        if (!(cost >= 0 && cost <= ISOBAKE_MAX_COST))
            return FAIL(fault, ISOBAKE_BAD_REQUEST,
                        "cost_property: '%.*s' of tile %zu is not a number from 0 to %d",
                        TEXT_ARG(name), id, ISOBAKE_MAX_COST);
        tariff->costs[id] = (uint32_t)ceil(cost);
        used = true;
    }
    return used || !named ||
           FAIL(fault, ISOBAKE_BAD_REQUEST, "cost_property: no tile has a property '%.*s'",
                TEXT_ARG(name));
}

static bool find_walls(struct tariff *tariff, struct text name, struct fault *fault) {
    const struct plan *plan = tariff->map->plan;
    bool found = false;
    for (size_t i = 0; i < plan->layer_count; i++) {
        if (plan->layers[i].kind == LAYER_TILES && text_is(name, plan->layers[i].name)) {
            layer_set_put(&tariff->walls, i, true);
            found = true;
        }
    }
    return found || FAIL(fault, ISOBAKE_BAD_REQUEST,
                         "collision_layer: the map has no tile layer '%.*s'", TEXT_ARG(name));
}

static isobake_ground read_ground(void *context, isobake_tile at) {
    const struct tariff *tariff = context;
    isobake_ground ground = {.cost = 1};
    for (size_t layer = 0; layer < tariff->map->plan->layer_count; layer++) {
        uint32_t cell = map_cell(tariff->map, layer, at.x, at.y);
        if (!cell)
            continue;
        if (layer_set_has(&tariff->walls, layer))
            return (isobake_ground){.tile = cell};
        ground.tile = cell;
        if (tariff->costs[cell & CELL_ID_MASK] != NO_SAY)
            ground.cost = tariff->costs[cell & CELL_ID_MASK];
    }
    return ground;
}

static isobake_ground read_generated(void *context, isobake_tile at) {
    struct tariff *tariff = context;
    uint32_t cell = map_reader_cell(&tariff->reader, 0, at.x, at.y);
    const struct tile *tile = tileset_find(&tariff->map->plan->tileset, cell);
    return tile ? (isobake_ground){cell, tile->elevation, tile->cost} : (isobake_ground){0};
}

/* Of every tile in the set, placed or not. */
static uint32_t least_cost(const struct tariff *tariff) {
    const struct tileset *set = &tariff->map->plan->tileset;
    uint32_t least = ISOBAKE_MAX_COST;
    for (size_t id = 0; id < set->capacity; id++) {
        if (!set->tiles[id])
            continue;
        uint32_t cost = tariff->costs ? tariff->costs[id] : set->tiles[id]->cost;
        if (cost)
            least = (uint32_t)min64(least, cost == NO_SAY ? 1 : cost);
    }
    return least;
}

bool tariff_init(struct tariff *tariff, const struct map *map, struct text cost_property,
                 struct text collision_layer, struct fault *fault) {
    *tariff = (struct tariff){.terrain = map_terrain(map), .map = map, .reader.map = map};
    if (map->plan->has_palette && (cost_property.bytes || collision_layer.bytes))
        return FAIL(fault, ISOBAKE_BAD_REQUEST,
                    "%s is for Tiled maps: this map's costs are in its palette",
                    cost_property.bytes ? "cost_property" : "collision_layer");
    if (!map->plan->has_palette) {
        if (!read_costs(tariff, cost_property, fault) ||
            (collision_layer.bytes && !find_walls(tariff, collision_layer, fault)))
            return false;
        tariff->terrain.source.ground = read_ground;
        tariff->terrain.source.context = tariff;
    }
    if (map->world) {
        tariff->terrain.source.ground = read_generated;
        tariff->terrain.source.height = NULL; /* no search asks for one */
        tariff->terrain.source.context = tariff;
    }
    /* A cheap tile that the map never uses would make every search wider than it need be. */
    bool known = map->least_cost && !cost_property.bytes;
    tariff->terrain.source.least_cost = known ? map->least_cost : least_cost(tariff);
    return true;
}

void tariff_finish(struct tariff *tariff) {
    map_reader_finish(&tariff->reader);
    free(tariff->costs);
}
