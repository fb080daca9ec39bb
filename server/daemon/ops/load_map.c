#include "daemon/ops/operations.h"

#include "daemon/fields/map_fields.h"
#include "daemon/fields/warning_fields.h"
#include "engine/put_map.h"

#include <limits.h>

struct load_map_op {
    char path[PATH_MAX];
    struct put_map_request request;
    int64_t revision;
};

static bool decode_file(const wire_value *request, char path[PATH_MAX], struct fault *fault) {
    struct text file;
    if (!wire_as_text(wire_find(request, "file"), "file", &file, fault))
        return false;
    if (!file.size || file.size >= PATH_MAX || memchr(file.bytes, '\0', file.size) ||
        file.bytes[0] == '/')
        return FAIL(fault, ISOBAKE_BAD_REQUEST,
                    "file must be a path inside the --maps folder, relative to it");
    memcpy(path, file.bytes, file.size);
    path[file.size] = '\0';
    return true;
}

/* This runs straight after the step that installs the map. */
static bool encode_reply(struct task *task, void *state) {
    struct load_map_op *op = state;
    const struct map_entry *entry = require_map(task, op->request.target.name);
    if (entry)
        encode_warnings(&call_of(task)->reply, entry->map->def);
    return entry && encode_revision(task, &op->revision);
}

bool op_load_map(struct call *call) {
    struct task *task = &call->task;
    const struct engine *engine = engine_of(task);
    if (!engine->options.maps_folder)
        return FAIL(&task->fault, ISOBAKE_BAD_REQUEST,
                    "file cannot be loaded: the daemon was started without --maps");
    struct load_map_op *op = task_new_state(task, sizeof *op, NULL);
    if (!op)
        return false;

    op->request.spec =
        (struct map_spec){.origin = MAP_FROM_FILE,
                          .path = op->path,
                          .root = engine->options.maps_folder,
                          .allows_missing = engine->options.allows_missing,
                          .sorted = engine->options.sorted,
                          .sorted_layers_needed = wire_find(call->request, "sorted") != NULL};
    return decode_target(call, &op->request.target) &&
           engine_may_put_map(engine, &op->request.target, &task->fault) &&
           decode_file(call->request, op->path, &task->fault) &&
           decode_layer_names(call, "sorted", &op->request.spec.sorted) &&
           wire_optional_bool(call->request, "allow_missing", &op->request.spec.allows_missing,
                              &task->fault) &&
           engine_put_map(task, &op->request, &op->revision) &&
           task_add(task, ON_FRAME_THREAD, encode_reply, op);
}
