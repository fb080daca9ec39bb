#include "engine/map/map_terrain.h"

static isobake_ground read_ground(void *context, isobake_tile at) {
    const struct map *map = context;
    for (size_t layer = map->def->layer_count; layer-- > 0;) {
        uint32_t cell = map_cell(map, layer, at.x, at.y);
        if (cell) {
            const struct tile *tile = tileset_find(&map->def->tileset, cell);
            return (isobake_ground){cell, tile->elevation, tile->cost};
        }
    }
    return (isobake_ground){0};
}

static int16_t read_height(void *map, isobake_tile corner) {
    return map_height(map, corner.x, corner.y);
}

isobake_terrain map_terrain(const struct map *map) {
    const struct map_def *def = map->def;
    isobake_terrain terrain = {.source = {.grid = def->grid,
                                          .ground = read_ground,
                                          .context = (void *)map,
                                          .least_cost = 1},
                               .bounds = def->infinite ? ENDLESS_BOUNDS : map_def_tile_bounds(def)};
    if (def->has_palette && map->trees[0].root) {
        /* Ink that lies this far from its cell's bottom may belong to any part of the diamond. */
        struct box overhang = map->trees[0].root->summary.overhang;
        terrain.source.height = read_height;
        terrain.source.lowest = (int32_t)(-overhang.y1 - def->grid.tile_h);
        terrain.source.highest = (int32_t)-overhang.y0;
    }
    int32_t lowest, highest;
    if (map->ops->height_range(map, &lowest, &highest)) {
        terrain.source.height = read_height;
        terrain.source.lowest = (int32_t)min64(terrain.source.lowest, lowest);
        terrain.source.highest = (int32_t)max64(terrain.source.highest, highest);
    }
    return terrain;
}
