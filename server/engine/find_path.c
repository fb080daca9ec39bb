#include "engine/find_path.h"

#include "engine/map/path_costs.h"
#include "geometry/pathfinder.h"

struct path_query {
    const struct path_request *request;
    struct path_result *result;
    struct map *map;
};

static bool search(struct task *task, const struct path_request *request,
                   const isobake_terrain *terrain, isobake_path *path) {
    isobake_pathfinder finder = {.max_nodes = request->max_nodes,
                                 .unwanted = &task->group->is_cancelled};
    isobake_status status = isobake_find_path(&finder, terrain, request->from, request->to, path);
    if (status == ISOBAKE_OK && path->found) {
        path->nodes = task_new_array(task, path->count, sizeof *path->nodes);
        if (path->nodes)
            pathfinder_trace(&finder, request->to, path->nodes, path->count);
        else
            status = ISOBAKE_NO_MEMORY;
    }
    pathfinder_finish(&finder);
    if (status == ISOBAKE_NO_MEMORY)
        return fail_no_memory(&task->fault);
    return status == ISOBAKE_OK || FAIL(&task->fault, status, "the client has gone");
}

static bool find_path(struct task *task, void *state) {
    const struct path_query *query = state;
    const struct path_request *request = query->request;
    isobake_path *path = &query->result->path;
    struct path_costs costs;
    bool ok = path_costs_init(&costs, query->map, request->cost_property, request->collision_layer,
                              &task->fault) &&
              search(task, request, &costs.terrain, path);
    if (ok && path->found && request->simplify)
        isobake_simplify_path(&costs.terrain, path->nodes, &path->count);
    path_costs_finish(&costs);
    return ok;
}

static bool take_map(struct task *task, void *state) {
    struct path_query *query = state;
    const struct map_entry *entry = require_map(task, query->request->map);
    if (!entry)
        return false;
    query->map = map_ref(entry->map);
    *query->result = (struct path_result){entry->revision, {.size = sizeof(isobake_path)}};
    return true;
}

static void clean_up(struct task *task, void *state) {
    (void)task;
    map_unref(((struct path_query *)state)->map);
}

bool engine_find_path(struct task *task, const struct path_request *request,
                      struct path_result *result) {
    struct path_query *query = task_new_state(task, sizeof *query, clean_up);
    if (!query)
        return false;
    *query = (struct path_query){request, .result = result};
    return task_add(task, ON_FRAME_THREAD, take_map, query) &&
           task_add(task, ON_BACKGROUND, find_path, query);
}
