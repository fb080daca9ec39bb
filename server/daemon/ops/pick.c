#include "daemon/ops/operations.h"

#include "daemon/fields/map_fields.h"
#include "daemon/fields/sprite_fields.h"
#include "daemon/fields/view_fields.h"
#include "engine/pick.h"

struct pick_op {
    struct pick_request request;
    struct pick_result result;
};

/* An object's own properties, and those of its tile that it does not override. */
static void encode_merged_properties(struct wire_writer *reply, const struct tile *tile,
                                     const struct decal *decal) {
    wire_open_map(reply, "properties");
    for (size_t i = 0; tile && i < tile->properties.count; i++)
        if (!decal || !properties_find(&decal->properties, tile->properties.items[i].name))
            encode_property(reply, &tile->properties.items[i]);
    for (size_t i = 0; decal && i < decal->properties.count; i++)
        encode_property(reply, &decal->properties.items[i]);
    wire_close(reply);
}

static void encode_sprite(struct wire_writer *reply, const struct map_def *def,
                          const struct draw_item *item) {
    if (!item) {
        wire_put_nil(reply, "sprite");
        return;
    }
    encode_sprite_id(reply, "sprite", def, item);
    const struct layer *layer = item->layer == NO_LAYER ? NULL : &def->layers[item->layer];
    const struct decal *decal =
        layer && layer->kind == LAYER_OBJECTS ? &layer->decals[item->decal] : NULL;
    if (layer)
        wire_put_string(reply, "layer", layer->name);
    else
        wire_put_nil(reply, "layer");
    encode_merged_properties(reply, tileset_find(&def->tileset, item->cell), decal);
    if (item->cell)
        wire_put_int(reply, "sprite_tile", item->cell);
    if (layer && !decal)
        wire_put_pair(reply, "sprite_cell", item->tile.x, item->tile.y);
    if (decal) {
        wire_open_map(reply, "object");
        wire_put_int(reply, "id", decal->id);
        wire_put_string(reply, "name", decal->name ? decal->name : "");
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
    encode_sprite(reply, result->view.map->def, result->sprite);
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
