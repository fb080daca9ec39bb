#include "daemon/ops/operations.h"

#include "base/array.h"
#include "daemon/fields/height_fields.h"
#include "daemon/fields/map_document.h"
#include "daemon/fields/map_fields.h"
#include "engine/map/biome.h"
#include "engine/put_map.h"
#include "engine/worldgen/world.h"

#include <inttypes.h>

enum { MAX_SIDE = 1 << 20, MIN_TILE_W = 8, MIN_TILE_H = 4, MAX_TILE_SIDE = 512 };

struct put_map_op {
    struct palette palette;
    struct sent_map sent;
    struct put_map_request request;
    int64_t revision;
};

static bool decode_entry(const wire_value *item, struct palette *palette, struct fault *fault) {
    int64_t tile, elevation = 0, cost = 1;
    uint32_t color;
    if (!wire_expect_map(item, "the entry", fault) ||
        !wire_as_int(wire_find(item, "tile"), "tile", 0, PALETTE_MAX_TILE, &tile, fault) ||
        !wire_as_color(wire_find(item, "color"), "color", &color, fault) ||
        !wire_optional_int(item, "elevation", -PALETTE_MAX_ELEVATION, PALETTE_MAX_ELEVATION,
                           &elevation, fault) ||
        !wire_optional_int(item, "cost", 0, PALETTE_MAX_COST, &cost, fault))
        return false;
    if (tile == 0)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "tile must be from 1 to %d: 0 is the empty tile",
                    PALETTE_MAX_TILE);
    if (color >> 24 != 255)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "color must be opaque");
    palette->tiles[tile] = (struct palette_entry){color, (int32_t)elevation, (uint32_t)cost};
    return true;
}

/* With both fields, the palette's entries replace or add to the biome's. */
static bool decode_palette(const wire_value *request, int64_t biome, struct palette *palette,
                           struct fault *fault) {
    const wire_value *list = wire_find(request, "palette");
    struct wire_list entries = {0};
    if (!wire_optional_int(request, "biome", 1, BIOME_COUNT, &biome, fault) ||
        (list && !wire_as_list(list, "palette", &entries, fault)))
        return false;
    if (!list && !biome)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "palette or biome is missing");
    *palette = (struct palette){0};
    if (biome)
        biome_palette((enum biome)biome, palette);
    for (size_t i = 0; i < entries.count; i++) {
        if (!decode_entry(&entries.items[i], palette, fault)) {
            fault_prefix(fault, "palette[%zu]", i);
            return false;
        }
    }
    return true;
}

static bool decode_tile_size(const wire_value *request, isobake_grid *grid, struct fault *fault) {
    int64_t w = 64, h = 32;
    if (!wire_optional_int(request, "tile_width", MIN_TILE_W, MAX_TILE_SIDE, &w, fault) ||
        !wire_optional_int(request, "tile_height", MIN_TILE_H, MAX_TILE_SIDE, &h, fault))
        return false;
    *grid = (isobake_grid){(int32_t)w, (int32_t)h};
    return (w % 2 == 0 && h % 2 == 0) ||
           FAIL(fault, ISOBAKE_BAD_REQUEST, "tile_width and tile_height must be even");
}

static bool decode_grid(const wire_value *request, struct palette_grid *source,
                        struct fault *fault) {
    int64_t w, h;
    struct text tiles;
    *source = (struct palette_grid){0};
    if (!wire_as_int(wire_find(request, "width"), "width", 1, MAX_SAFE_INTEGER, &w, fault) ||
        !wire_as_int(wire_find(request, "height"), "height", 1, MAX_SAFE_INTEGER, &h, fault))
        return false;
    if (w > MAX_SIDE || h > MAX_SIDE || w * h > MAP_MAX_CELLS)
        return FAIL(fault, ISOBAKE_TOO_LARGE,
                    "width and height may each be %d, and make %d tiles, at most", MAX_SIDE,
                    MAP_MAX_CELLS);
    if (!wire_as_bin(wire_find(request, "tiles"), "tiles", &tiles, fault))
        return false;
    if (tiles.size != (size_t)(w * h))
        return FAIL(fault, ISOBAKE_BAD_REQUEST,
                    "tiles has %zu bytes, but width %" PRId64 " times height %" PRId64
                    " is %" PRId64,
                    tiles.size, w, h, w * h);
    source->width = (int32_t)w;
    source->height = (int32_t)h;
    source->tiles = (const uint8_t *)tiles.bytes;
    return decode_tile_size(request, &source->grid, fault);
}

static bool decode_settings(const wire_value *fields, struct worldgen_params *worldgen,
                            struct fault *fault) {
    bool verdicts = true;
    *worldgen = worldgen_params_default();
    for (enum worldgen_setting setting = 0; setting < WORLDGEN_SETTINGS; setting++) {
        const wire_value *field = wire_find(fields, worldgen_setting_name(setting));
        double value;
        if ((field || setting == WORLDGEN_SEED) &&
            !(wire_as_double(field, worldgen_setting_name(setting), &value, fault) &&
              worldgen_params_set(worldgen, setting, value, fault)))
            return false;
    }
    if (!wire_optional_bool(fields, "verdicts", &verdicts, fault))
        return false;
    worldgen->without_verdicts = !verdicts;
    return true;
}

/* A generated map has no use for the fields of a stored one, so they are refused. */
static bool check_other_fields(const wire_value *request, struct fault *fault) {
    static const char *const names[] = {"width", "height", "tiles", "heights"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (wire_find(request, names[i]))
            return FAIL(fault, ISOBAKE_BAD_REQUEST, "give generate or %s, not both", names[i]);
    int64_t side;
    if (wire_optional_int(request, "tile_width", WORLD_TILE_W, WORLD_TILE_W, &side, fault) &&
        wire_optional_int(request, "tile_height", WORLD_TILE_H, WORLD_TILE_H, &side, fault))
        return true;
    return FAIL(fault, ISOBAKE_BAD_REQUEST,
                "a generated map has a tile_width of %d and a tile_height of %d", WORLD_TILE_W,
                WORLD_TILE_H);
}

static bool decode_generator(const wire_value *request, struct worldgen_params *worldgen,
                             struct fault *fault) {
    const wire_value *fields = wire_find(request, "generate");
    if (!wire_expect_map(fields, "generate", fault) || !check_other_fields(request, fault))
        return false;
    if (decode_settings(fields, worldgen, fault))
        return true;
    fault_prefix(fault, "generate");
    return false;
}

static bool has_layers(const wire_value *request) {
    return !wire_find(request, "generate") && !wire_find(request, "tiles") &&
           (wire_find(request, "layers") || wire_find(request, "tilesets"));
}

static bool decode_spec(struct task *task, void *state) {
    struct put_map_op *op = state;
    struct map_spec *spec = &op->request.spec;
    const wire_value *request = call_of(task)->request;
    if (has_layers(request))
        return decode_map_documents(call_of(task), &op->sent, spec);
    spec->palette = &op->palette;
    spec->origin = wire_find(request, "generate") ? MAP_FROM_GENERATOR : MAP_FROM_GRID;
    if (spec->origin == MAP_FROM_GENERATOR)
        return decode_palette(request, BIOME_MEADOW, &op->palette, &task->fault) &&
               decode_generator(request, &spec->worldgen, &task->fault);
    return decode_grid(request, &spec->grid, &task->fault) &&
           decode_palette(request, 0, &op->palette, &task->fault) &&
           decode_grid_heights(call_of(task), &spec->grid);
}

static void clean_up(struct task *task, void *state) {
    sent_map_finish(task, &((struct put_map_op *)state)->sent);
}

bool op_put_map(struct call *call) {
    struct task *task = &call->task;
    struct put_map_op *op = task_new_state(task, sizeof *op, clean_up);
    return op && decode_target(call, &op->request.target) &&
           engine_may_put_map(engine_of(task), &op->request.target, &task->fault) &&
           (!has_layers(call->request) || decode_shared_tilesets(call, &op->sent)) &&
           task_add(task, ON_BACKGROUND, decode_spec, op) &&
           engine_put_map(task, &op->request, &op->revision) &&
           task_add(task, ON_FRAME_THREAD, encode_revision, &op->revision);
}
