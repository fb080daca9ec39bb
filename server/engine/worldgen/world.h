/* Maps that are generated, and have no edge short of GRID_LIMIT.
 *
 * Such a map is a palette map whose `source` is a world. Its tree holds only the blocks that were
 * edited (edits.h). Any other block is made when it is needed, and may be made again. */
#pragma once

#include "base/limits.h"
#include "engine/map/palette.h"
#include "engine/worldgen/block_cache.h"
#include "engine/worldgen/verdict.h"

enum { WORLD_TILE_W = 64, WORLD_TILE_H = 32 };

/* From this level on, a picture is made from the noise and not from tiles. */
enum { WORLD_OVERVIEW_LEVEL = 4 };

/* Immutable, and shared by every version of its map. */
struct world {
    atomic_uint references;
    struct worldgen_params params;
    uint64_t identity; /* a hash of the parameters and the palette */
    struct block_cache *cache;
    int32_t rise, sink; /* how far any tile of the palette stands above and below its ground */
    struct generator generators[MAX_LEVEL + 1]; /* by level: coarser ones have fewer octaves */
};

/* A sealed map. The palette must have all of `generator_tiles`. The map takes its own reference to
 * the cache. */
struct map *generated_map_create(const struct worldgen_params *params,
                                 const struct palette *palette, struct block_cache *cache,
                                 struct fault *fault);

/* Null without memory. */
struct world *world_create(const struct worldgen_params *params, const struct palette *palette,
                           struct block_cache *cache);
void world_ref(void *world);
void world_unref(void *source);

/* The map must be a generated one. */
static inline const struct world *world_of(const struct map *map) {
    return map->source;
}

/* The tile and the height of its top corner before any edit, from one sample. */
uint32_t world_cell(const struct map *map, int32_t x, int32_t y);
int16_t world_height(const struct map *map, int32_t x, int32_t y);

/* A region that covers a block's corners, and so its tiles. */
struct diamond block_diamond(int32_t bx, int32_t by);

/* A new reference to a block as it is before any edit. Null without memory. It may generate, which
 * the frame thread has time for only a few times in a row. */
struct block *world_block(const struct map *map, int32_t bx, int32_t by);

/* The same, but a new one is not cached: the edit holds it, and undoing the edit should free it. */
struct block *world_block_for_edit(const struct map *map, int32_t bx, int32_t by);

/* What a generated map is made from. */
static inline const struct worldgen_params *worldgen_params_of(const struct map *map) {
    return &world_of(map)->params;
}
