#include "engine/map/path_rules.h"

#include "engine/map/placement.h"
#include "geometry/terrain_internal.h"
#include "util/budget.h"

#include <stdlib.h>

enum { MAX_OBSTACLES = BUDGET(20) };

/* Tiles */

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
static bool read_cost(struct tile_rule *rule, const struct map_def *def, size_t id,
                      const struct path_rule_request *request, struct fault *fault) {
    const struct tile *tile = def->tileset.tiles[id];
    bool named = path_rules_name_a_cost(request);
    const struct property *property =
        find_property(tile, named ? request->cost_property : text_of("cost"));
    if (request->collision_only || (!property && !def->has_palette))
        return true;
    double cost = named && property ? number_in(property) : tile->cost;
    if (!(cost >= 0 && cost <= ISOBAKE_MAX_COST))
        return FAIL(fault, ISOBAKE_BAD_REQUEST,
                    "cost_property: '%.*s' of tile %zu is not a number from 0 to %d",
                    TEXT_ARG(request->cost_property), id, ISOBAKE_MAX_COST);
    rule->cost = (uint16_t)ceil(cost);
    rule->has_cost = true;
    return true;
}

static bool read_height(struct tile_rule *rule, const struct tile *tile, size_t id,
                        const char *name, int low, int32_t *pixels, struct fault *fault) {
    const struct property *property = properties_find(&tile->properties, name);
    if (!property)
        return true;
    double value = number_in(property);
    if (!(value >= low && value <= INT16_MAX))
        return FAIL(fault, ISOBAKE_BAD_REQUEST,
                    "heights: '%s' of tile %zu is not a number from %d to %d", name, id, low,
                    INT16_MAX);
    *pixels = (int32_t)floor(value + 0.5);
    rule->has_height = true;
    return true;
}

static uint8_t find_solid_flips(const struct map_def *def, uint32_t id) {
    uint8_t solid = 0;
    for (uint32_t flips = 0; flips < CELL_FLIPS; flips++) {
        for (size_t i = 0; i < def->tileset.tiles[id]->shape_count; i++) {
            struct grid_shape shape =
                shape_of_tile(def, id | flips << CELL_FLIP_SHIFT, i, (isobake_point){0, 0});
            solid |= grid_shape_covers(&shape, (isobake_point){0.5, 0.5}) << flips;
        }
    }
    return solid;
}

static bool read_tiles(struct path_rules *rules, const struct map_def *def,
                       const struct path_rule_request *request, bool heights, struct fault *fault) {
    const struct tileset *set = &def->tileset;
    rules->tiles = calloc(set->capacity + 1, sizeof *rules->tiles);
    if (!rules->tiles)
        return fail_no_memory(fault);
    bool has_costs = false;
    for (uint32_t id = 0; id < set->capacity; id++) {
        const struct tile *tile = set->tiles[id];
        struct tile_rule *rule = &rules->tiles[id];
        if (!tile)
            continue;
        *rule = (struct tile_rule){.is_chosen = !request->collision_tiles,
                                   .solid_flips =
                                       request->collision_shapes ? find_solid_flips(def, id) : 0,
                                   .cost = 1,
                                   .elevation = tile->elevation};
        if (!read_cost(rule, def, id, request, fault) ||
            (heights &&
             !(read_height(rule, tile, id, "elevation", INT16_MIN, &rule->elevation, fault) &&
               read_height(rule, tile, id, "ramp", 0, &rule->rise, fault))))
            return false;
        has_costs |= rule->has_cost;
        rules->least_cost = lesser_cost(rules->least_cost, rule->cost);
    }
    for (size_t i = 0; request->collision_tiles && i < request->collision_tile_count; i++) {
        uint32_t id = request->collision_tiles[i] & CELL_ID_MASK;
        if (!tileset_find(set, id))
            return FAIL(fault, ISOBAKE_BAD_REQUEST, "collision_tiles: the map has no tile %u", id);
        rules->tiles[id].is_chosen = true;
    }
    return has_costs || !path_rules_name_a_cost(request) ||
           FAIL(fault, ISOBAKE_BAD_REQUEST, "cost_property: no tile has a property '%.*s'",
                TEXT_ARG(request->cost_property));
}

/* Layers and objects */

/* A group's layers collide if the group does. `collision_tiles` without a `collision_layer` applies
 * to every layer. */
static bool find_collision_layers(struct path_rules *rules, const struct map_def *def,
                                  const struct path_rule_request *request, struct fault *fault) {
    struct text name = request->collision_layer;
    bool found = !name.bytes;
    for (size_t i = 0; i < def->layer_count; i++) {
        const struct layer *layer = &def->layers[i];
        bool collides = name.bytes ? text_is(name, layer->name) : request->collision_tiles != NULL;
        collides |= layer->parent != LAYER_NO_PARENT &&
                    layer_set_has(&rules->collision_layers, (size_t)layer->parent);
        layer_set_put(&rules->collision_layers, i, collides);
        found |= collides && layer->kind != LAYER_IMAGE;
    }
    return found ||
           FAIL(fault, ISOBAKE_BAD_REQUEST,
                "collision_layer: the map has no tile layer '%.*s', and no object layer or "
                "group of that name",
                TEXT_ARG(name));
}

/* A tile object blocks with its tile's shapes, and without any on the cell that it stands on. */
static bool add_object(struct path_rules *rules, const struct map_def *def,
                       const struct layer *layer, const struct map_object *object, bool collides,
                       bool by_shapes, int32_t elevation) {
    const struct tile *tile = tileset_find(&def->tileset, object->cell);
    if (!tile)
        return !collides ||
               obstacles_add_shape(&rules->obstacles, shape_on_layer(def, layer, &object->shape),
                                   elevation);
    collides &= rules->tiles[object->cell & CELL_ID_MASK].is_chosen;
    if (collides && !tile->shape_count) {
        isobake_point position = shape_on_layer(def, layer, &object->shape).to_grid.origin;
        return obstacles_add_tile(&rules->obstacles, tile_object_cell(def, object, position),
                                  elevation);
    }
    for (size_t i = 0; (collides || by_shapes) && i < tile->shape_count; i++)
        if (!obstacles_add_shape(&rules->obstacles, shape_of_tile_object(def, layer, object, i),
                                 elevation))
            return false;
    return true;
}

static bool find_obstacles(struct path_rules *rules, const struct map *map,
                           const struct path_rule_request *request, bool heights,
                           struct fault *fault) {
    for (size_t i = 0; i < map->def->layer_count; i++) {
        struct layer layer = map->def->layers[i];
        bool collides = layer_set_has(&rules->collision_layers, i);
        if (layer.kind != LAYER_OBJECTS || (!collides && !request->collision_shapes))
            continue;
        int32_t elevation = heights ? layer_elevation(&layer) : 0;
        layer.offset_y += elevation;
        const struct object_list *list = map_objects(map, i);
        for (size_t j = 0; j < list->count; j++) {
            const struct map_object *object = list->objects[j];
            bool is_named = request->collision_layer.bytes != NULL;
            if (!add_object(rules, map->def, &layer, object, collides && (is_named || object->cell),
                            request->collision_shapes, elevation))
                return fail_no_memory(fault);
            if (rules->obstacles.count > MAX_OBSTACLES)
                return FAIL(fault, ISOBAKE_TOO_LARGE, "objects have over %d collision shapes",
                            MAX_OBSTACLES);
        }
    }
    return obstacles_index(&rules->obstacles) || fail_no_memory(fault);
}

bool path_rules_init(struct path_rules *rules, const struct map *map,
                     const struct path_rule_request *request, bool heights, struct fault *fault) {
    *rules = (struct path_rules){0};
    if (map->def->has_palette && (request->cost_property.bytes || request->collision_layer.bytes))
        return FAIL(fault, ISOBAKE_BAD_REQUEST,
                    "%s is for Tiled maps: this map's costs are in its palette",
                    request->cost_property.bytes ? "cost_property" : "collision_layer");
    if (request->collision_only && request->cost_property.bytes)
        return FAIL(fault, ISOBAKE_BAD_REQUEST,
                    "collision_only reads no costs: leave out cost_property");
    if (!read_tiles(rules, map->def, request, heights, fault))
        return false;
    /* A cheap tile that the map never uses would make every search wider than it need be. */
    if (map->least_cost && !request->cost_property.bytes && !request->collision_only)
        rules->least_cost = map->least_cost;
    rules->least_cost = (uint32_t)max64(rules->least_cost, 1);
    return find_collision_layers(rules, map->def, request, fault) &&
           find_obstacles(rules, map, request, heights, fault);
}

void path_rules_finish(struct path_rules *rules) {
    obstacles_finish(&rules->obstacles);
    free(rules->tiles);
}
