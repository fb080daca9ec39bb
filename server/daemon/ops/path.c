#include "daemon/ops/operations.h"

#include "daemon/fields/map_fields.h"
#include "daemon/fields/path_fields.h"
#include "engine/find_path.h"
#include "util/budget.h"

#include <math.h>

enum { DEFAULT_MAX_NODES = BUDGET(20), MAX_PIXELS = 1 << 24 };

struct path_op {
    struct path_request request;
    struct path_result result;
};

static int32_t floor_to_int32(double value) {
    return (int32_t)fmin(fmax(floor(value), INT32_MIN), INT32_MAX);
}

/* A position means the tile that it lies in. One beyond 32 bits is off the map like any other. */
static bool decode_end(const wire_value *request, const char *key, bool heights, isobake_tile *tile,
                       bool *has_z, int32_t *z, struct fault *fault) {
    struct wire_list list = {0};
    double values[3] = {0};
    bool ok = wire_as_list(wire_find(request, key), key, &list, fault) &&
              (list.count == 2 || (heights && list.count == 3));
    for (size_t i = 0; ok && i < list.count; i++)
        ok = wire_as_finite(&list.items[i], key, &values[i], fault);
    if (!ok)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "%s must be [x, y]%s, with finite numbers", key,
                    heights ? " or [x, y, z]" : "");
    *tile = (isobake_tile){floor_to_int32(values[0]), floor_to_int32(values[1])};
    *has_z = list.count == 3;
    *z = floor_to_int32(values[2] + 0.5);
    return true;
}

/* Giving `max_step`, `max_drop` or `headroom` also turns `heights` on. */
static bool decode_pixels(const wire_value *request, const char *key, int32_t *pixels,
                          bool *heights, struct fault *fault) {
    int64_t value = -1;
    if (!wire_optional_int(request, key, 0, MAX_PIXELS, &value, fault))
        return false;
    if (value >= 0) {
        *pixels = value ? (int32_t)value : ISOBAKE_ZERO_PIXELS;
        *heights = true;
    }
    return true;
}

static bool decode_options(const wire_value *request, isobake_path_options *options,
                           struct fault *fault) {
    bool diagonal = true;
    *options = (isobake_path_options){sizeof *options, .max_ratio = 1};
    if (!wire_optional_bool(request, "simplify", &options->simplify, fault) ||
        !wire_optional_bool(request, "diagonal", &diagonal, fault) ||
        !wire_optional_bool(request, "nearest", &options->nearest, fault) ||
        !wire_optional_finite(request, "max_ratio", &options->max_ratio, fault) ||
        !decode_pixels(request, "max_step", &options->max_step, &options->heights, fault) ||
        !decode_pixels(request, "max_drop", &options->max_drop, &options->heights, fault) ||
        !decode_pixels(request, "headroom", &options->headroom, &options->heights, fault) ||
        !wire_optional_bool(request, "heights", &options->heights, fault))
        return false;
    options->four_directions = !diagonal;
    return (options->max_ratio >= 1 && options->max_ratio <= ISOBAKE_MAX_PATH_RATIO) ||
           FAIL(fault, ISOBAKE_BAD_REQUEST, "max_ratio must be from 1 to %d",
                ISOBAKE_MAX_PATH_RATIO);
}

static bool decode_request(struct call *call, struct path_request *path) {
    const wire_value *request = call->request;
    struct fault *fault = &call->task.fault;
    isobake_path_options *options = &path->options;
    int64_t max_nodes = DEFAULT_MAX_NODES;
    bool ok = decode_map(call, &path->map) && decode_options(request, options, fault) &&
              decode_end(request, "from", options->heights, &path->from, &options->has_from_z,
                         &options->from_z, fault) &&
              decode_end(request, "to", options->heights, &path->to, &options->has_to_z,
                         &options->to_z, fault) &&
              wire_optional_int(request, "max_nodes", 1, ISOBAKE_MAX_NODES, &max_nodes, fault) &&
              decode_tiled_cells(call, &path->in_editor_cells) &&
              decode_path_rules(call, &path->rules);
    path->max_nodes = (size_t)max_nodes;
    return ok;
}

static bool encode_result(struct task *task, void *state) {
    const struct path_result *result = state;
    const isobake_path *path = &result->path;
    struct wire_writer *reply = &call_of(task)->reply;
    wire_put_int(reply, "revision", result->revision);
    wire_put_bool(reply, "found", path->found);
    wire_put_bool(reply, "reached", path->outcome == ISOBAKE_FOUND);
    if (path->found)
        wire_put_int(reply, "cost", path->cost);
    else
        wire_put_nil(reply, "cost");
    if (path->outcome != ISOBAKE_FOUND) {
        wire_put_string(reply, "reason", isobake_outcome_name(path->outcome));
        wire_put_string(reply, "message", path->message);
    }
    wire_put_int(reply, "visited", (int64_t)path->visited);
    wire_open_array(reply, "nodes");
    for (size_t i = 0; i < path->count; i++)
        wire_put_pair(reply, NULL, path->nodes[i].x, path->nodes[i].y);
    wire_close(reply);
    if (path->elevations) {
        wire_open_array(reply, "elevations");
        for (size_t i = 0; i < path->count; i++)
            wire_put_int(reply, NULL, path->elevations[i]);
        wire_close(reply);
    }
    return true;
}

bool op_path(struct call *call) {
    struct task *task = &call->task;
    struct path_op *op = task_new_state(task, sizeof *op, NULL);
    return op && decode_request(call, &op->request) &&
           engine_find_path(task, &op->request, &op->result) &&
           task_add(task, ON_SAME_THREAD, encode_result, &op->result);
}
