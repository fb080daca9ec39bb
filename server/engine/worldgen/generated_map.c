/* The map_ops of a generated world. */
#include "engine/map/content_hash.h"
#include "engine/worldgen/chunk_hash.h"
#include "engine/worldgen/edits.h"
#include "engine/worldgen/generated_region.h"
#include "engine/worldgen/overview.h"
#include "geometry/grid.h"

static bool height_range(const struct map *map, int32_t *lowest, int32_t *highest) {
    const struct world *world = world_of(map);
    *lowest = -world->sink;
    *highest = (world->generators[0].relief >> HEIGHT_SHIFT) + world->rise;
    return true;
}

static struct box find_bounds(const struct map *map, const struct draw_params *params) {
    (void)params;
    return map->def->canvas;
}

static void find_blocks(const struct map *map, const struct draw_params *params, struct box box,
                        block_visitor *found, void *context) {
    if (layer_set_has(&params->layers, 0))
        world_blocks(map, box, found, context);
}

static struct content_hash chunk_hash(const struct map *map, const struct draw_params *params,
                                      struct box chunk, int level) {
    if (!layer_is_baked(params, map->def, 0))
        return content_hash_of_box(map, params, chunk);
    struct content_hash hash = generated_chunk_hash(map, chunk, level);
    block_cache_count(world_of(map)->cache, CHUNKS_UNIFORM, content_hash_is_uniform(hash));
    return hash;
}

static bool paint_overview(const struct map *map, const struct draw_params *params,
                           struct box chunk, int level, struct box wanted, uint32_t *scratch,
                           uint32_t *pixels) {
    if (box_contains(wanted, chunk.x0, chunk.y0)) /* so that a bake in parts counts once */
        block_cache_count(world_of(map)->cache, CHUNKS_UNIFORM_BAKED,
                          content_hash_is_uniform(generated_chunk_hash(map, chunk, level)));
    if (level < WORLD_OVERVIEW_LEVEL || !layer_is_baked(params, map->def, 0))
        return false;
    overview_paint(map, chunk, level, wanted, scratch, pixels);
    return true;
}

static struct map *stored_region(const struct map *map, const struct draw_params *params,
                                 struct box box, struct fault *fault) {
    bool shown = layer_is_baked(params, map->def, 0);
    return generated_region_create(map, shown ? box : (struct box){0}, fault);
}

static const struct map_ops generated_map_ops = {
    .is_generated = true,
    .overview_level = WORLD_OVERVIEW_LEVEL,
    .source_bytes = sizeof(struct world),
    .ref_source = world_ref,
    .unref_source = world_unref,
    .cell = world_cell,
    .height = world_height,
    .block = world_block,
    .prepare_edit = edits_prepare,
    .height_range = height_range,
    .bounds = find_bounds,
    .find_blocks = find_blocks,
    .chunk_hash = chunk_hash,
    .change_reach = generated_change_reach,
    .paint_overview = paint_overview,
    .stored_region = stored_region,
};

struct map *generated_map_create(const struct worldgen_params *params,
                                 const struct palette *palette, struct block_cache *cache,
                                 struct fault *fault) {
    struct map_def *def =
        palette_def_create((isobake_grid){WORLD_TILE_W, WORLD_TILE_H}, palette, fault);
    if (!def)
        return NULL;
    int64_t side = GRID_LIMIT + 1;
    def->cells = (struct box){-GRID_LIMIT, -GRID_LIMIT, side, side};
    def->canvas = (struct box){-side * WORLD_TILE_W, -side * WORLD_TILE_H, side * WORLD_TILE_W,
                               side * WORLD_TILE_H};
    struct map *map = map_create(def, fault);
    bool ok = map != NULL;
    for (const uint8_t *id = generator_tiles; ok && *id; id++) {
        uint32_t cost = palette->tiles[*id].cost;
        if (cost && (cost < map->least_cost || !map->least_cost))
            map->least_cost = cost;
        ok = tileset_prepare(&def->tileset, *id, fault) != NULL;
    }
    if (ok) {
        map->source = world_create(params, palette, cache);
        ok = map->source || fail_no_memory(fault);
    }
    if (ok) {
        map->ops = &generated_map_ops;
        return map;
    }
    map_unref(map);
    return NULL;
}
