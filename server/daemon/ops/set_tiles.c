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

static bool decode_write(const wire_value *item, int64_t max_tile, struct tile_write *write,
                         struct fault *fault) {
    struct wire_list triple;
    int64_t x, y, cell;
    if (!wire_as_list(item, "", &triple, fault) || triple.count != 3)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "an edit must be [x, y, tile]");
    if (!wire_as_int(&triple.items[0], "x", -GRID_LIMIT, GRID_LIMIT, &x, fault) ||
        !wire_as_int(&triple.items[1], "y", -GRID_LIMIT, GRID_LIMIT, &y, fault) ||
        !wire_as_int(&triple.items[2], "tile", 0, max_tile, &cell, fault))
        return false;
    *write = (struct tile_write){(int32_t)x, (int32_t)y, (uint32_t)cell};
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
    if (!entry || !decode_layer_choice(call, &op->request.layer))
        return false;
    op->max_tile = max_tile_of(entry);
    return task_add(task, thread_for_list(op->list.count), decode_writes, op) &&
           engine_set_tiles(task, &op->request, &op->revision) &&
           task_add(task, ON_FRAME_THREAD, encode_revision, &op->revision);
}
