#include "engine/read_map.h"

#include "engine/map/map_reader.h"

enum { READS_AT_ONCE = 4096 };

struct map_read {
    const struct read_map_request *request;
    struct read_map_result *result;
    struct map *map;
    size_t layer;
};

bool find_tile_layer(const struct map_def *def, struct layer_choice choice, size_t *layer,
                     struct fault *fault) {
    struct text name = choice.name;
    *layer = choice.index;
    if (choice.has_index)
        return (*layer < def->layer_count && def->layers[*layer].kind == LAYER_TILES) ||
               FAIL(fault, ISOBAKE_BAD_REQUEST, "layer_index: layer %zu is no tile layer", *layer);
    for (*layer = 0; *layer < def->layer_count; ++*layer)
        if (def->layers[*layer].kind == LAYER_TILES &&
            (!name.bytes || text_is(name, def->layers[*layer].name)))
            return true;
    if (!name.bytes)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "the map has no tile layer");
    return FAIL(fault, ISOBAKE_BAD_REQUEST, "layer: the map has no tile layer '%.*s'",
                TEXT_ARG(name));
}

static bool read_values(struct task *task, void *state) {
    const struct map_read *read = state;
    struct read_map_result *result = read->result;
    if (read->request->heights)
        result->heights = task_new_array(task, result->count, sizeof *result->heights);
    else
        result->cells = task_new_array(task, result->count, sizeof *result->cells);
    if (!result->heights && !result->cells)
        return false;

    struct map_reader reader = {.map = read->map};
    struct box box = read->request->box;
    size_t i = 0;
    for (int32_t y = (int32_t)box.y0; y < box.y1; y++) {
        for (int32_t x = (int32_t)box.x0; x < box.x1; x++, i++) {
            isobake_tile tile = read->request->in_editor_cells
                                    ? map_def_cell_to_tile(read->map->def, x, y)
                                    : (isobake_tile){x, y};
            if (result->heights)
                result->heights[i] = map_reader_height(&reader, tile.x, tile.y);
            else
                result->cells[i] = map_reader_cell(&reader, read->layer, tile.x, tile.y);
        }
    }
    map_reader_finish(&reader);
    return true;
}

static bool begin(struct task *task, void *state) {
    struct map_read *read = state;
    const struct read_map_request *request = read->request;
    const struct map_entry *entry = require_map(task, request->map);
    if (!entry || (!request->heights &&
                   !find_tile_layer(entry->map->def, request->layer, &read->layer, &task->fault)))
        return false;

    int64_t w = request->box.x1 - request->box.x0, h = request->box.y1 - request->box.y0;
    bool is_generated = map_is_generated(entry->map);
    if (w * h > READ_MAX_VALUES)
        return FAIL(&task->fault, ISOBAKE_TOO_LARGE, "w times h may be %d at most",
                    READ_MAX_VALUES);
    /* A long, thin read would generate a whole block for every few values. */
    if (is_generated && max64(w, h) > READ_GENERATED_MAX_SIDE)
        return FAIL(&task->fault, ISOBAKE_TOO_LARGE,
                    "on a generated map, w and h may be %d at most", READ_GENERATED_MAX_SIDE);

    read->map = map_ref(entry->map);
    *read->result = (struct read_map_result){entry->revision, .count = (size_t)(w * h)};
    bool is_short = w * h <= READS_AT_ONCE && !is_generated;
    return task_add(task, is_short ? ON_FRAME_THREAD : ON_BACKGROUND, read_values, read);
}

static void clean_up(struct task *task, void *state) {
    (void)task;
    map_unref(((struct map_read *)state)->map);
}

bool engine_read_map(struct task *task, const struct read_map_request *request,
                     struct read_map_result *result) {
    struct map_read *read = task_new_state(task, sizeof *read, clean_up);
    if (!read)
        return false;
    *read = (struct map_read){request, .result = result};
    return task_add(task, ON_FRAME_THREAD, begin, read);
}
