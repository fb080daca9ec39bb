/* The cheapest way between two tiles, searched off the frame thread on one version of the map. */
#include "daemon/ops/operations.h"

#include "engine/map/path_costs.h"
#include "geometry/pathfinder.h"

#include <stdlib.h>

struct errand {
    struct map *map;
    isobake_tile from, to;
    bool simplify;
    int64_t max_nodes;
    struct text cost_property, collision_layer;
};

static void finish_errand(struct call *call) {
    map_unref(((struct errand *)call->state)->map);
}

/* A position means the tile that it lies in. One beyond 32 bits is off the map like any other. */
static bool read_end(const wire_value *request, const char *key, isobake_tile *tile,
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

static bool read_name(const wire_value *request, const char *key, struct text *name,
                      struct fault *fault) {
    const wire_value *field = wire_find(request, key);
    return !field || wire_as_text(field, key, name, fault);
}

static bool read_errand(const wire_value *request, struct errand *errand, struct fault *fault) {
    errand->max_nodes = PATH_DEFAULT_NODES;
    return read_end(request, "from", &errand->from, fault) &&
           read_end(request, "to", &errand->to, fault) &&
           wire_optional_bool(request, "simplify", &errand->simplify, fault) &&
           wire_optional_int(request, "max_nodes", 1, ISOBAKE_MAX_NODES, &errand->max_nodes,
                             fault) &&
           read_name(request, "cost_property", &errand->cost_property, fault) &&
           read_name(request, "collision_layer", &errand->collision_layer, fault);
}

static bool search(struct call *call, const isobake_terrain *terrain, isobake_path *path) {
    const struct errand *errand = call->state;
    isobake_pathfinder finder = {.max_nodes = (size_t)errand->max_nodes,
                                 .unwanted = &call->client->gone};
    isobake_status status = isobake_find_path(&finder, terrain, errand->from, errand->to, path);
    if (status == ISOBAKE_OK && path->found) {
        path->nodes = malloc(path->count * sizeof *path->nodes);
        if (path->nodes)
            pathfinder_trace(&finder, errand->to, path->nodes, path->count);
        else
            status = ISOBAKE_NO_MEMORY;
    }
    pathfinder_finish(&finder);
    if (status == ISOBAKE_NO_MEMORY)
        return fail_no_memory(&call->fault);
    return status == ISOBAKE_OK || FAIL(&call->fault, status, "the client has gone");
}

static void write_path(const isobake_path *path, struct wire_writer *reply) {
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
}

static bool run_errand(struct call *call) {
    const struct errand *errand = call->state;
    struct path_costs costs;
    isobake_path path = {.size = sizeof path};
    bool searched = path_costs_init(&costs, errand->map, errand->cost_property,
                                    errand->collision_layer, &call->fault) &&
                    search(call, &costs.terrain, &path);
    if (searched && path.found && errand->simplify)
        isobake_simplify_path(&costs.terrain, path.nodes, &path.count);
    if (searched)
        write_path(&path, &call->reply);
    free(path.nodes);
    path_costs_finish(&costs);
    return searched;
}

bool op_path(struct call *call) {
    const struct map_entry *entry = call_map(call);
    struct errand *errand = entry ? call_make_state(call, sizeof *errand, finish_errand) : NULL;
    if (!errand || !read_errand(call->request, errand, &call->fault))
        return false;
    errand->map = map_ref(entry->map);
    wire_put_int(&call->reply, "revision", entry->revision);
    return call_chore(call, run_errand, NULL);
}
