#include "daemon/ops/operations.h"

#include "daemon/fields/map_fields.h"
#include "daemon/fields/path_fields.h"
#include "engine/read_costs.h"

struct get_costs_op {
    struct read_costs_request request;
    struct read_costs_result result;
};

static bool encode_result(struct task *task, void *state) {
    const struct read_costs_result *result = state;
    struct wire_writer *reply = &call_of(task)->reply;
    int64_t w = result->box.x1 - result->box.x0, h = result->box.y1 - result->box.y0;
    wire_put_int(reply, "revision", result->revision);
    wire_put_int(reply, "tile_width", result->grid.tile_w);
    wire_put_int(reply, "tile_height", result->grid.tile_h);
    wire_put_int(reply, "x", result->box.x0);
    wire_put_int(reply, "y", result->box.y0);
    wire_put_int(reply, "w", w);
    wire_put_int(reply, "h", h);
    uint8_t *bytes = (uint8_t *)result->costs; /* made little-endian in place */
    for (int64_t i = 0; i < w * h; i++) {
        uint16_t cost = result->costs[i];
        bytes[2 * i] = (uint8_t)cost;
        bytes[2 * i + 1] = (uint8_t)(cost >> 8);
    }
    wire_put_bin(reply, "costs", bytes, (size_t)(w * h) * sizeof *result->costs);
    return true;
}

static bool has_box(const wire_value *request) {
    return wire_find(request, "x") || wire_find(request, "y") || wire_find(request, "w") ||
           wire_find(request, "h");
}

bool op_get_costs(struct call *call) {
    struct task *task = &call->task;
    struct get_costs_op *op = task_new_state(task, sizeof *op, NULL);
    return op && decode_map(call, &op->request.map) &&
           (!has_box(call->request) || decode_box(call->request, &op->request.box, &task->fault)) &&
           decode_tiled_cells(call, &op->request.in_editor_cells) &&
           decode_path_rules(call, &op->request.rules) &&
           engine_read_costs(task, &op->request, &op->result) &&
           task_add(task, ON_SAME_THREAD, encode_result, &op->result);
}
