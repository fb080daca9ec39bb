#include "daemon/ops/operations.h"

#include "daemon/fields/map_fields.h"
#include "engine/thumbnails.h"

struct thumbnails_op {
    struct thumbnails_request request;
    struct thumbnails_result result;
};

static bool decode_request(struct call *call, struct thumbnails_request *request) {
    struct fault *fault = &call->task.fault;
    int64_t first = 1, count = 64;
    bool ok = decode_map(call, &request->map) &&
              wire_optional_int(call->request, "first", 1, CELL_ID_MASK, &first, fault) &&
              wire_optional_int(call->request, "count", 1, THUMBNAILS_MAX, &count, fault);
    request->first = (uint32_t)first;
    request->count = (size_t)count;
    return ok;
}

static bool encode_result(struct task *task, void *state) {
    const struct thumbnails_result *result = state;
    struct wire_writer *reply = &call_of(task)->reply;
    wire_open_array(reply, "tiles");
    for (size_t i = 0; i < result->count; i++) {
        const struct thumbnail *thumbnail = &result->items[i];
        wire_open_map(reply, NULL);
        wire_put_int(reply, "tile", thumbnail->tile);
        if (thumbnail->png)
            wire_put_bin(reply, "image", thumbnail->png, thumbnail->size);
        wire_close(reply);
    }
    wire_close(reply);
    if (result->next)
        wire_put_int(reply, "next", result->next);
    return true;
}

bool op_get_thumbnails(struct call *call) {
    struct task *task = &call->task;
    struct thumbnails_op *op = task_new_state(task, sizeof *op, NULL);
    return op && decode_request(call, &op->request) &&
           engine_thumbnails(task, &op->request, &op->result) &&
           task_add(task, ON_SAME_THREAD, encode_result, &op->result);
}
