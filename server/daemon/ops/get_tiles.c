/* `get_tiles`, and `get_heights`, which differs only in what it reads. */
#include "daemon/ops/operations.h"

#include "daemon/fields/map_fields.h"
#include "engine/read_map.h"

struct read_op {
    struct read_map_request request;
    struct read_map_result result;
};

static bool encode_values(struct task *task, void *state) {
    const struct read_map_result *result = state;
    struct wire_writer *reply = &call_of(task)->reply;
    wire_put_int(reply, "revision", result->revision);
    wire_open_array(reply, result->heights ? "heights" : "tiles");
    for (size_t i = 0; i < result->count; i++)
        wire_put_int(reply, NULL, result->heights ? result->heights[i] : (int64_t)result->cells[i]);
    wire_close(reply);
    return true;
}

static bool read_rectangle(struct call *call, bool heights) {
    struct task *task = &call->task;
    struct read_op *op = task_new_state(task, sizeof *op, NULL);
    if (!op)
        return false;
    op->request.heights = heights;
    return decode_map(call, &op->request.map) &&
           (heights || decode_layer_choice(call, &op->request.layer)) &&
           decode_tiled_cells(call, &op->request.in_editor_cells) &&
           decode_box(call->request, &op->request.box, &task->fault) &&
           engine_read_map(task, &op->request, &op->result) &&
           task_add(task, ON_SAME_THREAD, encode_values, &op->result);
}

bool op_get_tiles(struct call *call) {
    return read_rectangle(call, false);
}

bool op_get_heights(struct call *call) {
    return read_rectangle(call, true);
}
