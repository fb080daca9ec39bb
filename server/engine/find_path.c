#include "engine/find_path.h"

#include "engine/map/path_costs.h"
#include "geometry/outcome.h"
#include "geometry/pathfinder.h"

#include <sched.h>

/* A search that reaches more nodes than this starts again on a search thread, so that it holds up
 * no other background job. */
enum { SHORT_SEARCH_NODES = 1 << 15 };

struct path_query {
    const struct path_request *request;
    struct path_result *result;
    struct map *map;
    size_t max_nodes; /* of the next try */
};

/* A cell beyond the grid is not converted, since it is off the map either way. */
static isobake_tile tile_of(const struct path_query *query, isobake_tile given) {
    bool converts =
        query->request->in_editor_cells && box_contains(ENDLESS_BOUNDS, given.x, given.y);
    return converts ? map_def_cell_to_tile(query->map->def, given.x, given.y) : given;
}

static bool write_path(struct task *task, const struct path_query *query,
                       const isobake_pathfinder *finder, const isobake_terrain *terrain) {
    const struct path_request *request = query->request;
    isobake_path *path = &query->result->path;
    if (path->outcome != ISOBAKE_FOUND && request->in_editor_cells)
        outcome_explain(path, request->from, request->to);
    if (!path->found)
        return true;
    path->nodes = task_new_array(task, path->count, sizeof *path->nodes);
    if (request->options.heights)
        path->elevations = task_new_array(task, path->count, sizeof *path->elevations);
    if (!path->nodes || (request->options.heights && !path->elevations))
        return false;
    pathfinder_trace(finder, terrain, path);
    for (size_t i = 0; request->in_editor_cells && i < path->count; i++)
        path->nodes[i] = map_def_tile_to_cell(query->map->def, path->nodes[i].x, path->nodes[i].y);
    return true;
}

static bool search(struct task *task, const struct path_query *query, isobake_pathfinder *finder,
                   const isobake_terrain *terrain) {
    const struct path_request *request = query->request;
    isobake_status status = isobake_find_path_with(finder, terrain, tile_of(query, request->from),
                                                   tile_of(query, request->to), &request->options,
                                                   &query->result->path);
    if (status == ISOBAKE_NO_MEMORY)
        return fail_no_memory(&task->fault);
    return status == ISOBAKE_OK ||
           (task_is_wanted(task) && FAIL(&task->fault, status, "an option is out of range"));
}

/* A thread that has been woken would otherwise wait for this core until the kernel's next tick. */
static bool pause_search(void *task) {
    sched_yield();
    return task_is_wanted(task);
}

static bool find_path(struct task *task, void *state) {
    struct path_query *query = state;
    const struct path_request *request = query->request;
    isobake_pathfinder finder = {
        .max_nodes = query->max_nodes, .goes_on = pause_search, .context = task};
    struct path_costs costs;
    bool ok = path_costs_init(&costs, query->map, &request->rules, request->options.heights,
                              &task->fault) &&
              search(task, query, &finder, &costs.terrain) &&
              path_costs_check(&costs, &task->fault);
    if (ok && query->result->path.outcome == ISOBAKE_NODE_LIMIT &&
        query->max_nodes < request->max_nodes) {
        query->max_nodes = request->max_nodes;
        ok = task_add(task, ON_SEARCH_THREAD, find_path, query);
    } else {
        ok = ok && write_path(task, query, &finder, &costs.terrain);
    }
    pathfinder_finish(&finder);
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
    *query = (struct path_query){
        request, result,
        .max_nodes = (size_t)min64((int64_t)request->max_nodes, SHORT_SEARCH_NODES)};
    return task_add(task, ON_FRAME_THREAD, take_map, query) &&
           task_add(task, ON_BACKGROUND, find_path, query);
}
