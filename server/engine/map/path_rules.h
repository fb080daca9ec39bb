/* What one request says about walking on a map, worked out for each of its tiles, layers and
 * objects. path_costs.h applies it to cells. */
#pragma once

#include "engine/map/draw_params.h"
#include "engine/map/obstacles.h"

/* Zero is the default. Its strings and its list are borrowed. */
struct path_rule_request {
    struct text cost_property;       /* if `bytes` is null, "cost" */
    struct text collision_layer;     /* a layer or a group; if `bytes` is null, none */
    const uint32_t *collision_tiles; /* the tiles that block, or null for all of that layer's */
    size_t collision_tile_count;
    bool collision_shapes; /* tiles block where their own shapes do */
    bool collision_only;   /* all else costs 1, even an empty cell */
};

/* Whether the request takes costs from a property other than "cost", which the loader read. */
static inline bool path_rules_name_a_cost(const struct path_rule_request *request) {
    return request->cost_property.bytes && !text_is(request->cost_property, "cost");
}

struct tile_rule {
    bool has_cost, has_height;
    bool is_chosen;      /* it blocks on the collision layers */
    uint8_t solid_flips; /* a bit for each way of flipping it that puts a shape on its centre */
    uint16_t cost;
    int32_t elevation, rise; /* of its floor, above its layer */
};

struct path_rules {
    struct tile_rule *tiles; /* by id */
    uint32_t least_cost;     /* no open cell costs less */
    struct layer_set collision_layers;
    struct obstacles obstacles;
};

/* With `heights`, a layer's vertical offset is its height, and does not move its objects. It
 * borrows the map, and must be finished even on failure. */
bool path_rules_init(struct path_rules *rules, const struct map *map,
                     const struct path_rule_request *request, bool heights, struct fault *fault);
void path_rules_finish(struct path_rules *rules);

static inline bool path_rules_block(const struct path_rules *rules, size_t layer, uint32_t cell) {
    const struct tile_rule *tile = &rules->tiles[cell & CELL_ID_MASK];
    return (tile->is_chosen && layer_set_has(&rules->collision_layers, layer)) ||
           tile->solid_flips >> (cell >> CELL_FLIP_SHIFT) & 1;
}
