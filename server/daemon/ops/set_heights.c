#include "daemon/ops/operations.h"

#include "daemon/fields/height_fields.h"
#include "daemon/fields/map_fields.h"
#include "engine/edit_map.h"
#include "geometry/grid.h"

struct set_heights_op {
    struct wire_list list;
    double scale;
    struct set_heights_request request;
    int64_t revision;
};

static bool decode_write(const wire_value *item, double scale, struct height_write *write,
                         struct fault *fault) {
    struct wire_list triple;
    int64_t x, y;
    if (!wire_as_list(item, "", &triple, fault) || triple.count != 3)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "an edit must be [x, y, height]");
    if (!wire_as_int(&triple.items[0], "x", -GRID_LIMIT, GRID_LIMIT, &x, fault) ||
        !wire_as_int(&triple.items[1], "y", -GRID_LIMIT, GRID_LIMIT, &y, fault))
        return false;
    *write = (struct height_write){(int32_t)x, .y = (int32_t)y};
    return decode_height(&triple.items[2], scale, &write->pixels, fault);
}

static bool decode_writes(struct task *task, void *state) {
    struct set_heights_op *op = state;
    struct height_write *writes = task_new_array(task, op->list.count, sizeof *writes);
    for (size_t i = 0; writes && i < op->list.count; i++) {
        if (!decode_write(&op->list.items[i], op->scale, &writes[i], &task->fault)) {
            fault_prefix(&task->fault, "heights[%zu]", i);
            return false;
        }
    }
    op->request.writes = writes;
    op->request.count = op->list.count;
    return writes != NULL;
}

bool op_set_heights(struct call *call) {
    struct task *task = &call->task;
    struct set_heights_op *op = task_new_state(task, sizeof *op, NULL);
    wire_accept(call->request, "tiled_cells"); /* a map with heights is never staggered */
    return op &&
           wire_as_list(wire_find(call->request, "heights"), "heights", &op->list, &task->fault) &&
           decode_existing_target(call, &op->request.target) &&
           decode_height_scale(call->request, &op->scale, &task->fault) &&
           task_add(task, thread_for_list(op->list.count), decode_writes, op) &&
           engine_set_heights(task, &op->request, &op->revision) &&
           task_add(task, ON_FRAME_THREAD, encode_revision, &op->revision);
}
