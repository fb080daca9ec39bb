#include "daemon/ops/operations.h"

#include "daemon/fields/chunk_fields.h"
#include "daemon/fields/map_fields.h"
#include "engine/watch.h"

enum { DEFAULT_WAIT_MS = 30000 };

static bool decode_request(struct call *call, struct watch_request *watch) {
    const wire_value *request = call->request;
    struct fault *fault = &call->task.fault;
    int64_t epoch = call->service->epoch;
    *watch = (struct watch_request){
        .revision = WATCH_FROM_NOW, .sprite_revision = WATCH_FROM_NOW, .wait_ms = DEFAULT_WAIT_MS};
    if (!decode_map(call, &watch->map) || !decode_wait(request, &watch->wait_ms, fault) ||
        !wire_optional_int(request, "epoch", 0, INT64_MAX, &epoch, fault) ||
        !wire_optional_int(request, "revision", 0, INT64_MAX, &watch->revision, fault) ||
        !wire_optional_int(request, "sprite_revision", 0, INT64_MAX, &watch->sprite_revision,
                           fault) ||
        !wire_optional_int(request, "watcher", 0, INT64_MAX, &watch->watcher, fault))
        return false;
    if (epoch != call->service->epoch)
        watch->revision = 0; /* no map has this revision, so the watch ends at once */
    return true;
}

static bool encode_result(struct task *task, void *state) {
    const struct watch_result *result = state;
    struct wire_writer *reply = &call_of(task)->reply;
    wire_put_bool(reply, "changed", result->changed);
    wire_put_int(reply, "revision", result->revision);
    wire_put_int(reply, "sprite_revision", result->sprite_revision);
    return true;
}

bool op_watch(struct call *call) {
    struct task *task = &call->task;
    struct watch_request request;
    struct watch_result *result = task_new_state(task, sizeof *result, NULL);
    return result && decode_request(call, &request) && engine_watch(task, &request, result) &&
           task_add(task, ON_FRAME_THREAD, encode_result, result);
}
