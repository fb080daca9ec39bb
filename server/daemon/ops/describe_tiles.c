#include "daemon/ops/operations.h"

#include "daemon/fields/map_fields.h"
#include "daemon/fields/object_fields.h"

enum { TILES_AT_ONCE = 64 };

struct describe_tiles_op {
    struct map_def *def;
    struct wire_list list;
};

static void encode_tile(struct wire_writer *reply, const struct map_def *def, uint32_t cell) {
    static const struct tile empty;
    const struct tile *tile = cell & CELL_ID_MASK ? tileset_find(&def->tileset, cell) : &empty;
    wire_open_map(reply, NULL);
    wire_put_int(reply, "tile", cell);
    wire_put_string(reply, "class", name_or_empty(tile->class_name));
    wire_put_int(reply, "cost", tile->cost);
    encode_properties(reply, "properties", &tile->properties);
    wire_open_array(reply, "shapes");
    for (size_t i = 0; i < tile->shape_count; i++) {
        struct grid_shape placed = shape_of_tile(def, cell, i, (isobake_point){0, 0});
        wire_open_map(reply, NULL);
        encode_object(reply, def, tile->shapes[i], &placed);
        wire_close(reply);
    }
    wire_close(reply);
    wire_close(reply);
}

static bool decode_tile(const wire_value *item, const struct map_def *def, int64_t *cell,
                        struct fault *fault) {
    return wire_as_int(item, "a tile", 0, UINT32_MAX, cell, fault) &&
           (!(*cell & CELL_ID_MASK) || tileset_find(&def->tileset, (uint32_t)*cell) ||
            FAIL(fault, ISOBAKE_BAD_REQUEST, "tile %u is in no palette or tileset of the map",
                 (uint32_t)*cell & CELL_ID_MASK));
}

static bool describe_tiles(struct task *task, void *state) {
    const struct describe_tiles_op *op = state;
    struct wire_writer *reply = &call_of(task)->reply;
    wire_open_array(reply, "tiles");
    for (size_t i = 0; i < op->list.count; i++) {
        int64_t cell;
        if (!decode_tile(&op->list.items[i], op->def, &cell, &task->fault)) {
            fault_prefix(&task->fault, "tiles[%zu]", i);
            return false;
        }
        encode_tile(reply, op->def, (uint32_t)cell);
        if (!check_reply_size(reply, &task->fault))
            return false;
    }
    wire_close(reply);
    return true;
}

static void clean_up(struct task *task, void *state) {
    (void)task;
    map_def_unref(((struct describe_tiles_op *)state)->def);
}

bool op_describe_tiles(struct call *call) {
    struct task *task = &call->task;
    struct text name;
    struct describe_tiles_op *op = task_new_state(task, sizeof *op, clean_up);
    const struct map_entry *entry = op ? decode_map(call, &name) : NULL;
    if (!entry ||
        !wire_as_list(wire_find(call->request, "tiles"), "tiles", &op->list, &task->fault))
        return false;
    op->def = map_def_ref(entry->map->def);
    wire_put_int(&call->reply, "revision", entry->revision);
    return task_add(task,
                    op->list.count <= TILES_AT_ONCE ? thread_for_data(op->def) : ON_BACKGROUND,
                    describe_tiles, op);
}
