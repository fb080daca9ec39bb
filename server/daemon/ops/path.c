#include "daemon/ops/operations.h"

#include "daemon/fields/map_fields.h"
#include "engine/find_path.h"
#include "util/budget.h"

#include <math.h>

enum { DEFAULT_MAX_NODES = BUDGET(20) };

struct path_op {
    struct path_request request;
    struct path_result result;
};

/* A position means the tile that it lies in. One beyond 32 bits is off the map like any other. */
static bool decode_end(const wire_value *request, const char *key, isobake_tile *tile,
                       struct fault *fault) {
    struct wire_list pair;
    double x, y;
    if (!wire_as_list(wire_find(request, key), key, &pair, fault) || pair.count != 2 ||
        !wire_as_finite(&pair.items[0], key, &x, fault) ||
        !wire_as_finite(&pair.items[1], key, &y, fault))
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "%s must be [x, y], with finite numbers", key);
    *tile = (isobake_tile){(int32_t)fmin(fmax(floor(x), INT32_MIN), INT32_MAX),
                           (int32_t)fmin(fmax(floor(y), INT32_MIN), INT32_MAX)};
    return true;
}

static bool decode_request(struct call *call, struct path_request *path) {
    const wire_value *request = call->request;
    struct fault *fault = &call->task.fault;
    int64_t max_nodes = DEFAULT_MAX_NODES;
    bool ok = decode_map(call, &path->map) && decode_end(request, "from", &path->from, fault) &&
              decode_end(request, "to", &path->to, fault) &&
              wire_optional_bool(request, "simplify", &path->simplify, fault) &&
              wire_optional_int(request, "max_nodes", 1, ISOBAKE_MAX_NODES, &max_nodes, fault) &&
              decode_optional_text(call, "cost_property", &path->cost_property) &&
              decode_optional_text(call, "collision_layer", &path->collision_layer);
    path->max_nodes = (size_t)max_nodes;
    return ok;
}

static bool encode_result(struct task *task, void *state) {
    const struct path_result *result = state;
    const isobake_path *path = &result->path;
    struct wire_writer *reply = &call_of(task)->reply;
    wire_put_int(reply, "revision", result->revision);
    wire_put_bool(reply, "found", path->found);
    if (path->found) {
        wire_put_int(reply, "cost", path->cost);
    } else {
        wire_put_nil(reply, "cost");
        wire_put_string(reply, "reason", isobake_outcome_name(path->outcome));
        wire_put_string(reply, "message", path->message);
    }
    wire_put_int(reply, "visited", (int64_t)path->visited);
    wire_open_array(reply, "nodes");
    for (size_t i = 0; i < path->count; i++)
        wire_put_pair(reply, NULL, path->nodes[i].x, path->nodes[i].y);
    wire_close(reply);
    return true;
}

bool op_path(struct call *call) {
    struct task *task = &call->task;
    struct path_op *op = task_new_state(task, sizeof *op, NULL);
    return op && decode_request(call, &op->request) &&
           engine_find_path(task, &op->request, &op->result) &&
           task_add(task, ON_SAME_THREAD, encode_result, &op->result);
}
