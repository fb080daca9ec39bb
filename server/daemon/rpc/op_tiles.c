/* Writing a map's cells, and reading those and its heights. */
#include "daemon/ops/operations.h"

#include "daemon/rpc/change.h"
#include "engine/map/map_reader.h"
#include "geometry/grid.h"

#include <inttypes.h>

enum { TILES_READ_AT_ONCE = 4096 };

/* The tile layer that the request names, or else the first. */
static bool find_layer(const wire_value *request, const struct map_def *def, size_t *layer,
                       struct fault *fault) {
    const wire_value *field = wire_find(request, "layer");
    struct text name = {0};
    if (field && !wire_as_text(field, "layer", &name, fault))
        return false;
    for (*layer = 0; *layer < def->layer_count; ++*layer)
        if (def->layers[*layer].kind == LAYER_TILES &&
            (!field || text_is(name, def->layers[*layer].name)))
            return true;
    if (!field)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "the map has no tile layer");
    return FAIL(fault, ISOBAKE_BAD_REQUEST, "layer: the map has no tile layer '%.*s'",
                TEXT_ARG(name));
}

static bool fail_outside(const struct map_def *def, int32_t x, int32_t y, struct fault *fault) {
    fault_set(fault, ISOBAKE_BAD_REQUEST,
              "(%d, %d) is outside the map, which is %" PRId64 " by %" PRId64, x, y,
              def->cells.x1 - def->cells.x0, def->cells.y1 - def->cells.y0);
    if (def->stagger != STAGGER_NONE) {
        isobake_tile cell = map_def_tile_to_cell(def, x, y);
        fault_prefix(fault, "edits use the grid, and this tile is Tiled's cell (%d, %d)", cell.x,
                     cell.y);
    }
    return false;
}

static bool write_tile(const wire_value *item, struct map *draft, size_t layer,
                       struct fault *fault) {
    const struct map_def *def = draft->def;
    struct wire_list triple;
    int64_t x, y, cell;
    if (!wire_as_list(item, "", &triple, fault) || triple.count != 3)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "an edit must be [x, y, tile]");
    if (!wire_as_int(&triple.items[0], "x", -GRID_LIMIT, GRID_LIMIT, &x, fault) ||
        !wire_as_int(&triple.items[1], "y", -GRID_LIMIT, GRID_LIMIT, &y, fault) ||
        !wire_as_int(&triple.items[2], "tile", 0, def->has_palette ? UINT8_MAX : UINT32_MAX, &cell,
                     fault))
        return false;
    if (!map_def_contains(def, x, y))
        return fail_outside(def, (int32_t)x, (int32_t)y, fault);
    return map_set_cell(draft, layer, (int32_t)x, (int32_t)y, (uint32_t)cell, fault);
}

static bool write_tiles(struct call *call, struct map *draft, size_t room) {
    struct wire_list edits;
    size_t layer;
    if (!wire_as_list(wire_find(call->request, "tiles"), "tiles", &edits, &call->fault) ||
        !find_layer(call->request, draft->def, &layer, &call->fault))
        return false;
    for (size_t i = 0; i < edits.count; i++) {
        if (!write_tile(&edits.items[i], draft, layer, &call->fault) ||
            !change_fits(&draft->trees[layer], room, &call->fault)) {
            fault_prefix(&call->fault, "tiles[%zu]", i);
            return false;
        }
    }
    return true;
}

/* The first use of a tile paints its art, which may be millions of pixels. */
static bool needs_art(const struct tileset *tileset, struct wire_list edits) {
    for (size_t i = 0; i < edits.count; i++) {
        struct wire_list triple;
        struct fault reported_later;
        int64_t cell;
        if (wire_as_list(&edits.items[i], "", &triple, &reported_later) && triple.count == 3 &&
            wire_as_int(&triple.items[2], "", 0, UINT32_MAX, &cell, &reported_later) &&
            tileset_find(tileset, (uint32_t)cell) && !tileset_animation(tileset, (uint32_t)cell))
            return true;
    }
    return false;
}

bool op_set_tiles(struct call *call) {
    struct wire_list edits;
    if (!wire_as_list(wire_find(call->request, "tiles"), "tiles", &edits, &call->fault))
        return false;
    const struct map_entry *entry = call_map(call);
    if (!entry)
        return false;
    bool is_long =
        edits.count > CHANGE_WRITES_AT_ONCE || needs_art(&entry->map->def->tileset, edits);
    return change_edit(call, is_long ? SIZE_MAX : edits.count, write_tiles, op_set_tiles);
}

struct reading {
    struct map *map;
    size_t layer;
    bool heights; /* of corners, in place of the layer's cells */
    struct box box;
};

static void finish_reading(struct call *call) {
    map_unref(((struct reading *)call->state)->map);
}

static int64_t value_at(const struct reading *reading, struct map_reader *reader, int32_t x,
                        int32_t y) {
    if (reading->heights)
        return map_reader_height(reader, x, y);
    return map_reader_cell(reader, reading->layer, x, y);
}

static bool read_values(struct call *call) {
    const struct reading *reading = call->state;
    struct map_reader reader = {.map = reading->map};
    wire_open_array(&call->reply, reading->heights ? "heights" : "tiles");
    for (int64_t y = reading->box.y0; y < reading->box.y1; y++)
        for (int64_t x = reading->box.x0; x < reading->box.x1; x++)
            wire_put_int(&call->reply, NULL, value_at(reading, &reader, (int32_t)x, (int32_t)y));
    wire_close(&call->reply);
    map_reader_finish(&reader);
    return true;
}

static bool read_rectangle(struct call *call, bool heights) {
    const wire_value *request = call->request;
    struct fault *fault = &call->fault;
    const struct map_entry *entry = call_map(call);
    int64_t x, y, w = 1, h = 1;
    size_t layer = 0;
    if (!entry || (!heights && !find_layer(request, entry->map->def, &layer, fault)) ||
        !wire_as_int(wire_find(request, "x"), "x", -GRID_LIMIT, GRID_LIMIT, &x, fault) ||
        !wire_as_int(wire_find(request, "y"), "y", -GRID_LIMIT, GRID_LIMIT, &y, fault) ||
        !wire_optional_int(request, "w", 1, GRID_LIMIT + 1 - x, &w, fault) ||
        !wire_optional_int(request, "h", 1, GRID_LIMIT + 1 - y, &h, fault))
        return false;
    if (w * h > GET_TILES_MAX)
        return FAIL(fault, ISOBAKE_TOO_LARGE, "w times h may be %d at most", GET_TILES_MAX);
    /* A long, thin read would generate a whole block for every few values. */
    if (map_is_generated(entry->map) && max64(w, h) > GET_GENERATED_MAX_SIDE)
        return FAIL(fault, ISOBAKE_TOO_LARGE, "on a generated map, w and h may be %d at most",
                    GET_GENERATED_MAX_SIDE);
    struct reading *reading = call_make_state(call, sizeof *reading, finish_reading);
    if (!reading)
        return false;
    *reading = (struct reading){map_ref(entry->map), layer, heights, {x, y, x + w, y + h}};
    wire_put_int(&call->reply, "revision", entry->revision);
    bool is_quick = w * h <= TILES_READ_AT_ONCE && !map_is_generated(entry->map);
    return is_quick ? read_values(call) : call_chore(call, read_values, NULL);
}

bool op_get_tiles(struct call *call) {
    return read_rectangle(call, false);
}

bool op_get_heights(struct call *call) {
    return read_rectangle(call, true);
}
