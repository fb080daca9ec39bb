#include "daemon/ops/operations.h"

#include "daemon/fields/map_fields.h"
#include "engine/export_map.h"

struct export_op {
    struct export_request request;
    struct export_result result;
};

static bool decode_format(struct call *call, bool *is_json) {
    struct text format = text_of("tmx");
    if (!decode_optional_text(call, "format", &format))
        return false;
    *is_json = text_is(format, "tmj");
    return *is_json || text_is(format, "tmx") ||
           FAIL(&call->task.fault, ISOBAKE_BAD_REQUEST, "format is '%.*s', not tmx or tmj",
                TEXT_ARG(format));
}

static bool encode_files(struct task *task, void *state) {
    const struct export_result *result = state;
    struct wire_writer *reply = &call_of(task)->reply;
    wire_put_int(reply, "revision", result->revision);
    wire_open_array(reply, "files");
    for (size_t i = 0; i < result->files.count; i++) {
        const struct exported_file *file = &result->files.items[i];
        wire_open_map(reply, NULL);
        wire_put_string(reply, "name", file->name);
        wire_put_bin(reply, "bytes", file->bytes, file->size);
        wire_close(reply);
    }
    wire_close(reply);
    return true;
}

bool op_export_map(struct call *call) {
    struct task *task = &call->task;
    struct export_op *op = task_new_state(task, sizeof *op, NULL);
    return op && decode_map(call, &op->request.map) && decode_format(call, &op->request.is_json) &&
           engine_export_map(task, &op->request, &op->result) &&
           task_add(task, ON_SAME_THREAD, encode_files, &op->result);
}
