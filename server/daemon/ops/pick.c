#include "daemon/ops/operations.h"

#include "daemon/fields/map_fields.h"
#include "daemon/fields/object_fields.h"
#include "daemon/fields/sprite_fields.h"
#include "daemon/fields/view_fields.h"
#include "engine/pick.h"

struct pick_op {
    struct pick_request request;
    struct pick_result result;
};

static void encode_sprite(struct wire_writer *reply, const struct map *map,
                          const struct draw_item *item) {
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
        wire_put_pair(reply, "sprite_cell", item->tile.x, item->tile.y);
    if (object) {
        wire_open_map(reply, "object");
        wire_put_int(reply, "id", object->id);
        wire_put_string(reply, "name", name_or_empty(object->name));
        wire_close(reply);
    }
}

static bool encode_result(struct task *task, void *state) {
    const struct pick_result *result = state;
    struct wire_writer *reply = &call_of(task)->reply;
    wire_put_int(reply, "revision", result->view.revision);
    if (result->has_tile)
        wire_put_pair(reply, "tile", result->tile.x, result->tile.y);
    else
        wire_put_nil(reply, "tile");
    encode_sprite(reply, result->view.map, result->sprite);
    return true;
}

bool op_pick(struct call *call) {
    struct task *task = &call->task;
    struct pick_op *op = task_new_state(task, sizeof *op, NULL);
    return op && decode_view(call, &op->request.view) &&
           wire_as_finite(wire_find(call->request, "x"), "x", &op->request.screen.x,
                          &task->fault) &&
           wire_as_finite(wire_find(call->request, "y"), "y", &op->request.screen.y,
                          &task->fault) &&
           engine_pick(task, &op->request, &op->result) &&
           task_add(task, ON_SAME_THREAD, encode_result, &op->result);
}
