#include "daemon/ops/operations.h"

#include "daemon/fields/effect_fields.h"
#include "daemon/fields/map_fields.h"
#include "daemon/fields/object_fields.h"
#include "daemon/fields/sprite_fields.h"
#include "daemon/fields/view_fields.h"
#include "engine/pick.h"

struct pick_op {
    struct pick_request request;
    struct pick_result result;
    bool tiled_cells;
};

static void encode_cell(struct wire_writer *reply, const char *key, const struct pick_op *op,
                        isobake_tile tile) {
    if (op->tiled_cells)
        tile = map_def_tile_to_cell(op->result.view.map->def, tile.x, tile.y);
    wire_put_pair(reply, key, tile.x, tile.y);
}

static void encode_object_id(struct wire_writer *reply, const struct map_object *object) {
    if (!object)
        return;
    wire_open_map(reply, "object");
    wire_put_int(reply, "id", object->id);
    wire_put_string(reply, "name", name_or_empty(object->name));
    wire_close(reply);
}

static void encode_art(struct wire_writer *reply, const struct pick_op *op) {
    const struct map_def *def = op->result.view.map->def;
    const struct art_hit *art = &op->result.art;
    if (!art->cell) {
        wire_put_nil(reply, "art");
        return;
    }
    const struct tile *tile = tileset_find(&def->tileset, art->cell);
    wire_open_map(reply, "art");
    wire_put_string(reply, "layer", def->layers[art->layer].name);
    encode_cell(reply, "cell", op, art->tile);
    wire_put_int(reply, "tile", art->cell);
    wire_put_string(reply, "class",
                    art->object ? object_class(def, art->object) : name_or_empty(tile->class_name));
    encode_merged_properties(reply, tile, art->object);
    encode_object_id(reply, art->object);
    wire_close(reply);
}

static void encode_sprite(struct wire_writer *reply, const struct pick_op *op) {
    const struct draw_item *item = op->result.sprite;
    const struct map *map = op->result.view.map;
    const struct map_def *def = map->def;
    if (!item) {
        wire_put_nil(reply, "sprite");
        return;
    }
    encode_sprite_id(reply, "sprite", def, item);
    const struct layer *layer = item->layer == NO_LAYER ? NULL : &def->layers[item->layer];
    const struct map_object *object =
        layer && layer->kind == LAYER_OBJECTS
            ? map_objects(map, (size_t)item->layer)->decals[item->decal].object
            : NULL;
    if (layer)
        wire_put_string(reply, "layer", layer->name);
    else
        wire_put_nil(reply, "layer");
    encode_merged_properties(reply, tileset_find(&def->tileset, item->cell), object);
    if (item->cell)
        wire_put_int(reply, "sprite_tile", item->cell);
    if (layer && !object)
        encode_cell(reply, "sprite_cell", op, item->tile);
    encode_object_id(reply, object);
}

static bool encode_result(struct task *task, void *state) {
    const struct pick_op *op = state;
    const struct pick_result *result = &op->result;
    struct wire_writer *reply = &call_of(task)->reply;
    wire_put_int(reply, "revision", result->view.revision);
    if (result->has_tile)
        encode_cell(reply, "tile", op, result->tile);
    else
        wire_put_nil(reply, "tile");
    encode_sprite(reply, op);
    encode_art(reply, op);
    wire_open_array(reply, "objects");
    for (size_t i = 0; i < result->object_count; i++)
        wire_put_int(reply, NULL, result->objects[i]);
    wire_close(reply);
    return true;
}

bool op_pick(struct call *call) {
    struct task *task = &call->task;
    struct pick_op *op = task_new_state(task, sizeof *op, NULL);
    const struct map_entry *entry = op ? decode_view(call, &op->request.view) : NULL;
    return entry && decode_effects(call, entry, &op->request.view) &&
           wire_as_finite(wire_find(call->request, "x"), "x", &op->request.screen.x,
                          &task->fault) &&
           wire_as_finite(wire_find(call->request, "y"), "y", &op->request.screen.y,
                          &task->fault) &&
           decode_tiled_cells(call, &op->tiled_cells) &&
           engine_pick(task, &op->request, &op->result) &&
           task_add(task, ON_SAME_THREAD, encode_result, op);
}
