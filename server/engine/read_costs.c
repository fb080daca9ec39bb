#include "engine/read_costs.h"

#include "engine/map/path_costs.h"
#include "engine/read_map.h"

/* A read of more cells goes to a search thread, where nothing waits for it. */
enum { SHORT_READ_CELLS = 1 << 18 };

struct cost_read {
    const struct read_costs_request *request;
    struct read_costs_result *result;
    struct map *map;
};

static bool fill_costs(struct task *task, const struct cost_read *read,
                       const isobake_terrain *terrain) {
    struct box box = read->result->box;
    uint16_t *cost = read->result->costs;
    for (int32_t y = (int32_t)box.y0; y < box.y1; y++) {
        if (!task_is_wanted(task))
            return false;
        for (int32_t x = (int32_t)box.x0; x < box.x1; x++) {
            isobake_tile tile = read->request->in_editor_cells
                                    ? map_def_cell_to_tile(read->map->def, x, y)
                                    : (isobake_tile){x, y};
            *cost++ = (uint16_t)terrain_ground(terrain, tile.x, tile.y).cost;
        }
    }
    return true;
}

static bool read_costs(struct task *task, void *state) {
    const struct cost_read *read = state;
    struct read_costs_result *result = read->result;
    size_t count = (size_t)((result->box.x1 - result->box.x0) * (result->box.y1 - result->box.y0));
    result->costs = task_new_array(task, count, sizeof *result->costs);
    if (!result->costs)
        return false;
    struct path_costs costs;
    bool ok = path_costs_init(&costs, read->map, &read->request->rules, false, &task->fault) &&
              fill_costs(task, read, &costs.terrain) && path_costs_check(&costs, &task->fault);
    path_costs_finish(&costs);
    return ok;
}

static bool begin(struct task *task, void *state) {
    struct cost_read *read = state;
    const struct read_costs_request *request = read->request;
    const struct map_entry *entry = require_map(task, request->map);
    if (!entry)
        return false;
    const struct map_def *def = entry->map->def;
    bool is_generated = map_is_generated(entry->map);
    struct box box = request->box;
    if (box_is_empty(box) && is_generated)
        return FAIL(&task->fault, ISOBAKE_BAD_REQUEST, "a generated map needs x, y, w and h");
    if (box_is_empty(box))
        box = request->in_editor_cells ? def->cells : map_def_tile_bounds(def);

    int64_t w = box.x1 - box.x0, h = box.y1 - box.y0;
    if (w * h > READ_MAX_COSTS)
        return FAIL(&task->fault, ISOBAKE_TOO_LARGE, "w times h may be %d at most", READ_MAX_COSTS);
    if (is_generated && max64(w, h) > READ_GENERATED_MAX_SIDE)
        return FAIL(&task->fault, ISOBAKE_TOO_LARGE,
                    "on a generated map, w and h may be %d at most", READ_GENERATED_MAX_SIDE);
    read->map = map_ref(entry->map);
    *read->result = (struct read_costs_result){entry->revision, def->grid, .box = box};
    return task_add(task, w * h <= SHORT_READ_CELLS ? ON_BACKGROUND : ON_SEARCH_THREAD, read_costs,
                    read);
}

static void clean_up(struct task *task, void *state) {
    (void)task;
    map_unref(((struct cost_read *)state)->map);
}

bool engine_read_costs(struct task *task, const struct read_costs_request *request,
                       struct read_costs_result *result) {
    struct cost_read *read = task_new_state(task, sizeof *read, clean_up);
    if (!read)
        return false;
    *read = (struct cost_read){request, .result = result};
    return task_add(task, ON_FRAME_THREAD, begin, read);
}
