#include "engine/map/palette.h"

#include <string.h>

static bool add_tiles(struct map_def *def, const struct palette *palette, struct fault *fault) {
    for (uint32_t id = 1; id <= PALETTE_MAX_TILE; id++) {
        const struct palette_entry *entry = &palette->tiles[id];
        if (!entry->color)
            continue;
        struct tile *tile = tileset_add(&def->tileset, id, fault);
        if (!tile)
            return false;
        tile->color = entry->color;
        tile->elevation = entry->elevation;
        tile->cost = entry->cost;
    }
    return true;
}

struct map_def *palette_def_create(isobake_grid grid, const struct palette *palette,
                                   struct fault *fault) {
    struct map_def *def = map_def_create(grid);
    if (!def) {
        fail_no_memory(fault);
        return NULL;
    }
    def->has_palette = true;
    if (add_tiles(def, palette, fault) && map_def_add_layer(def, LAYER_TILES, "ground", fault))
        return def;
    map_def_unref(def);
    return NULL;
}

static bool fill_tiles(struct map *map, const struct palette_grid *source, struct fault *fault) {
    const uint8_t *tile = source->tiles;
    for (int32_t y = 0; y < source->height; y++) {
        for (int32_t x = 0; x < source->width; x++) {
            if (!map_set_cell(map, 0, x, y, *tile++, fault)) {
                fault_prefix(fault, "tiles, at (%d, %d)", x, y);
                return false;
            }
        }
    }
    return true;
}

static bool fill_heights(struct map *map, const struct palette_grid *source, struct fault *fault) {
    const int16_t *height = source->heights;
    for (int32_t y = 0; height && y <= source->height; y++)
        for (int32_t x = 0; x <= source->width; x++)
            if (!map_set_height(map, x, y, *height++, fault))
                return false;
    return true;
}

/* Whether any of `rows` runs of `size` bytes, which lie `stride` apart, is not all zero. */
static bool has_any(const void *first, size_t size, size_t stride, int64_t rows) {
    static const uint8_t zeros[(BLOCK_SIZE + 1) * sizeof(int16_t)];
    for (int64_t row = 0; row < rows; row++)
        if (memcmp((const uint8_t *)first + (size_t)row * stride, zeros, size) != 0)
            return true;
    return false;
}

size_t palette_grid_least_bytes(const struct palette_grid *source) {
    size_t bytes = 0, width = (size_t)source->width;
    for (int64_t y = 0; y < source->height; y += BLOCK_SIZE) {
        for (int64_t x = 0; x < source->width; x += BLOCK_SIZE) {
            size_t columns = (size_t)min64(BLOCK_SIZE, source->width - x);
            int64_t rows = min64(BLOCK_SIZE, source->height - y);
            if (source->heights &&
                has_any(source->heights + y * (source->width + 1) + x,
                        (columns + 1) * sizeof(int16_t), (width + 1) * sizeof(int16_t), rows + 1))
                bytes += sizeof(struct block) + BLOCK_CORNERS * sizeof(int16_t);
            else if (has_any(source->tiles + y * source->width + x, columns, width, rows))
                bytes += sizeof(struct block);
        }
    }
    return bytes;
}

struct map *palette_map_create(const struct palette_grid *source, const struct palette *palette,
                               struct fault *fault) {
    struct map_def *def = palette_def_create(source->grid, palette, fault);
    if (!def)
        return NULL;
    int64_t w = source->width, h = source->height;
    int64_t half_w = source->grid.tile_w / 2, half_h = source->grid.tile_h / 2;
    def->cells = (struct box){0, 0, w, h};
    def->canvas = (struct box){-h * half_w, 0, w * half_w, (w + h) * half_h};
    struct map *map = map_create(def, fault);
    if (!map || !fill_tiles(map, source, fault) || !fill_heights(map, source, fault)) {
        map_unref(map);
        return NULL;
    }
    map_seal(map);
    return map;
}
