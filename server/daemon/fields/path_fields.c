#include "daemon/fields/path_fields.h"

#include "daemon/fields/map_fields.h"

static bool decode_collision_tiles(struct call *call, struct path_rule_request *rules) {
    struct fault *fault = &call->task.fault;
    const wire_value *value = wire_find(call->request, "collision_tiles");
    struct wire_list list;
    if (!value || !wire_as_list(value, "collision_tiles", &list, fault))
        return !value;
    if (list.count > MAX_COLLISION_TILES)
        return FAIL(fault, ISOBAKE_TOO_LARGE, "collision_tiles may have %d tiles at most",
                    MAX_COLLISION_TILES);
    /* One spare item keeps the pointer of an empty list from being null, which means no list. */
    uint32_t *tiles = task_new_array(&call->task, list.count + 1, sizeof *tiles);
    for (size_t i = 0; tiles && i < list.count; i++) {
        int64_t tile;
        if (!wire_as_int(&list.items[i], "a tile of collision_tiles", 1, UINT32_MAX, &tile, fault))
            return false;
        tiles[i] = (uint32_t)tile;
    }
    rules->collision_tiles = tiles;
    rules->collision_tile_count = list.count;
    return tiles != NULL;
}

bool decode_path_rules(struct call *call, struct path_rule_request *rules) {
    struct fault *fault = &call->task.fault;
    return decode_optional_text(call, "cost_property", &rules->cost_property) &&
           decode_optional_text(call, "collision_layer", &rules->collision_layer) &&
           decode_collision_tiles(call, rules) &&
           wire_optional_bool(call->request, "collision_shapes", &rules->collision_shapes, fault) &&
           wire_optional_bool(call->request, "collision_only", &rules->collision_only, fault);
}
