/* Whole maps that a client sends or drops. */
#include "daemon/ops/operations.h"

#include "daemon/rpc/change.h"
#include "daemon/rpc/generate.h"
#include "daemon/rpc/heights.h"
#include "engine/jobs/deferred_free.h"
#include "engine/map/biome.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MIN_TILE_W = 8, MIN_TILE_H = 4, MAX_TILE_SIDE = 512 };

static bool read_entry(const wire_value *item, struct palette *palette, struct fault *fault) {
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
static bool read_palette(const wire_value *request, int64_t biome, struct palette *palette,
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
        if (!read_entry(&entries.items[i], palette, fault)) {
            fault_prefix(fault, "palette[%zu]", i);
            return false;
        }
    }
    return true;
}

static bool read_tile_size(const wire_value *request, isobake_grid *grid, struct fault *fault) {
    int64_t w = 64, h = 32;
    if (!wire_optional_int(request, "tile_width", MIN_TILE_W, MAX_TILE_SIDE, &w, fault) ||
        !wire_optional_int(request, "tile_height", MIN_TILE_H, MAX_TILE_SIDE, &h, fault))
        return false;
    *grid = (isobake_grid){(int32_t)w, (int32_t)h};
    return (w % 2 == 0 && h % 2 == 0) ||
           FAIL(fault, ISOBAKE_BAD_REQUEST, "tile_width and tile_height must be even");
}

static bool read_grid(const wire_value *request, struct palette_grid *source, struct fault *fault) {
    int64_t w, h;
    struct text tiles;
    *source = (struct palette_grid){0};
    if (!wire_as_int(wire_find(request, "width"), "width", 1, MAX_SAFE_INTEGER, &w, fault) ||
        !wire_as_int(wire_find(request, "height"), "height", 1, MAX_SAFE_INTEGER, &h, fault))
        return false;
    if (w > PUT_MAP_MAX_SIDE || h > PUT_MAP_MAX_SIDE || w * h > MAP_MAX_CELLS)
        return FAIL(fault, ISOBAKE_TOO_LARGE,
                    "width and height may each be %d, and make %d tiles, at most", PUT_MAP_MAX_SIDE,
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
    return read_tile_size(request, &source->grid, fault);
}

static struct map *build_from_grid(struct call *call) {
    struct palette_grid source;
    struct palette palette;
    if (!read_grid(call->request, &source, &call->fault) ||
        !read_palette(call->request, 0, &palette, &call->fault))
        return NULL;
    int16_t *heights;
    struct map *map = NULL;
    if (heights_from_request(call->request, source.width, source.height, &heights, &call->fault)) {
        source.heights = heights;
        map = palette_map_create(&source, &palette, &call->fault);
    }
    free(heights);
    return map;
}

static struct map *build_generated(struct call *call) {
    struct palette palette;
    if (!read_palette(call->request, BIOME_MEADOW, &palette, &call->fault))
        return NULL;
    return generate_from_request(call, &palette);
}

bool op_put_map(struct call *call) {
    return change_replace(call,
                          wire_find(call->request, "generate") ? build_generated : build_from_grid);
}

bool op_drop_map(struct call *call) {
    struct text name;
    if (!call_map_name(call, &name))
        return false;
    struct map_entry *entry = map_registry_find(&call->service->maps, name);
    if (!entry)
        return true;
    if (!call_check_revision(call, entry))
        return false;
    struct remains remains = remains_of(entry);
    map_registry_drop(&call->service->maps, entry);
    remains_dispose(call->service, remains);
    return true;
}
