#include "daemon/ops/operations.h"

#include "daemon/fields/map_fields.h"
#include "engine/edit_map.h"
#include "geometry/grid.h"

struct set_tiles_op {
    struct wire_list list;
    int64_t max_tile;
    struct set_tiles_request request;
    int64_t revision;
};

/* The parts of an entry, wherever its form has them. */
struct write_fields {
    const wire_value *x, *y, *tile, *layer, *w, *h;
};

static bool find_fields(const wire_value *item, struct write_fields *fields, struct fault *fault) {
    struct wire_list list;
    if (item->type == MSGPACK_OBJECT_MAP && item->via.map.size) {
        *fields = (struct write_fields){wire_find(item, "x"),    wire_find(item, "y"),
                                        wire_find(item, "tile"), wire_find(item, "layer"),
                                        wire_find(item, "w"),    wire_find(item, "h")};
        return true;
    }
    if (!wire_as_list(item, "", &list, fault) || list.count < 3 || list.count > 4)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "an edit must be [x, y, tile]");
    bool has_layer = list.count == 4 && list.items[3].type != MSGPACK_OBJECT_NIL;
    *fields = (struct write_fields){&list.items[0], &list.items[1], &list.items[2],
                                    .layer = has_layer ? &list.items[3] : NULL};
    return true;
}

static bool decode_write(const wire_value *item, int64_t max_tile, struct tile_write *write,
                         struct fault *fault) {
    struct write_fields fields;
    int64_t x, y, cell, w = 1, h = 1;
    struct text layer = {0};
    if (!find_fields(item, &fields, fault) ||
        !wire_as_int(fields.x, "x", -GRID_LIMIT, GRID_LIMIT, &x, fault) ||
        !wire_as_int(fields.y, "y", -GRID_LIMIT, GRID_LIMIT, &y, fault) ||
        !wire_as_int(fields.tile, "tile", 0, max_tile, &cell, fault) ||
        (fields.layer && !wire_as_text(fields.layer, "layer", &layer, fault)) ||
        (fields.w && !wire_as_int(fields.w, "w", 1, GRID_LIMIT + 1 - x, &w, fault)) ||
        (fields.h && !wire_as_int(fields.h, "h", 1, GRID_LIMIT + 1 - y, &h, fault)))
        return false;
    *write =
        (struct tile_write){(int32_t)x, (int32_t)y, (uint32_t)cell, (int32_t)w, (int32_t)h, layer};
    return true;
}

static bool decode_writes(struct task *task, void *state) {
    struct set_tiles_op *op = state;
    struct tile_write *writes = task_new_array(task, op->list.count, sizeof *writes);
    for (size_t i = 0; writes && i < op->list.count; i++) {
        if (!decode_write(&op->list.items[i], op->max_tile, &writes[i], &task->fault)) {
            fault_prefix(&task->fault, "tiles[%zu]", i);
            return false;
        }
    }
    op->request.writes = writes;
    op->request.count = op->list.count;
    return writes != NULL;
}

bool op_set_tiles(struct call *call) {
    struct task *task = &call->task;
    struct set_tiles_op *op = task_new_state(task, sizeof *op, NULL);
    if (!op || !wire_as_list(wire_find(call->request, "tiles"), "tiles", &op->list, &task->fault))
        return false;
    const struct map_entry *entry = decode_existing_target(call, &op->request.target);
    if (!entry || !decode_layer_choice(call, &op->request.layer) ||
        !decode_tiled_cells(call, &op->request.in_editor_cells))
        return false;
    op->max_tile = max_tile_of(entry);
    return task_add(task, thread_for_list(op->list.count), decode_writes, op) &&
           engine_set_tiles(task, &op->request, &op->revision) &&
           task_add(task, ON_FRAME_THREAD, encode_revision, &op->revision);
}
