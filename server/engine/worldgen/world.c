#include "engine/worldgen/world.h"

#include "base/hash.h"
#include "engine/worldgen/rotated_grid.h"
#include "geometry/grid.h"

#include <stdlib.h>
#include <string.h>

/* Raise this with any change to the terrain: clients keep stamps across upgrades. */
enum { GENERATOR_RULES = 1 };

_Static_assert((int)BLOCK_CORNERS <= MAX_SAMPLES, "a block is sampled in one run");

static uint64_t identity_of(const struct worldgen_params *params, const struct palette *palette) {
    uint64_t hash = hash_with(GENERATOR_RULES, params->without_verdicts), bits;
    for (int i = 0; i < WORLDGEN_SETTINGS; i++) {
        memcpy(&bits, &params->values[i], sizeof bits);
        hash = hash_with(hash, bits);
    }
    for (int id = 1; id <= PALETTE_MAX_TILE; id++)
        hash = hash_with(hash, (uint64_t)palette->tiles[id].color << 32 |
                                   (uint32_t)palette->tiles[id].elevation);
    return hash;
}

struct world *world_create(const struct worldgen_params *params, const struct palette *palette,
                           struct block_cache *cache) {
    struct world *world = calloc(1, sizeof *world);
    if (!world)
        return NULL;
    atomic_init(&world->references, 1);
    world->params = *params;
    world->identity = identity_of(params, palette);
    world->cache = block_cache_ref(cache);
    for (int id = 1; id <= PALETTE_MAX_TILE; id++) {
        world->rise = (int32_t)max64(world->rise, palette->tiles[id].elevation);
        world->sink = (int32_t)max64(world->sink, -palette->tiles[id].elevation);
    }
    generator_init(&world->generators[0], params);
    for (int level = 1; level <= MAX_LEVEL; level++) {
        world->generators[level] = world->generators[0];
        if (level >= WORLD_OVERVIEW_LEVEL)
            generator_coarsen(&world->generators[level], 2 * sample_pitch(level));
    }
    return world;
}

void world_ref(void *world) {
    atomic_fetch_add(&((struct world *)world)->references, 1);
}

void world_unref(void *source) {
    struct world *world = source;
    if (atomic_fetch_sub(&world->references, 1) != 1)
        return;
    block_cache_unref(world->cache);
    free(world);
}

static bool is_on_grid(int64_t x, int64_t y) {
    return llabs(x) <= GRID_LIMIT && llabs(y) <= GRID_LIMIT;
}

static void sample_corner(const struct world *world, int32_t x, int32_t y, struct samples *run) {
    run->count = 1;
    run->x[0] = 2 * (int64_t)x;
    run->y[0] = 2 * (int64_t)y;
    generator_sample(&world->generators[0], run);
}

uint32_t world_cell(const struct map *map, int32_t x, int32_t y) {
    struct samples run;
    sample_corner(world_of(map), x, y, &run);
    return is_on_grid(x, y) ? run.tiles[0] : 0;
}

int16_t world_height(const struct map *map, int32_t x, int32_t y) {
    struct samples run;
    sample_corner(world_of(map), x, y, &run);
    return (int16_t)(run.heights[0] >> HEIGHT_SHIFT);
}

struct diamond block_diamond(int32_t bx, int32_t by) {
    return (struct diamond){(2 * (int64_t)bx + 1) * BLOCK_SIZE, (2 * (int64_t)by + 1) * BLOCK_SIZE,
                            2 * BLOCK_SIZE};
}

/* Judges a block by its quarters, since smaller regions have tighter bounds. */
static uint8_t uniform_tile(const struct generator *generator, struct diamond block) {
    int64_t quarter = block.radius / 4;
    uint8_t tile = 0;
    for (int i = 0; i < 4; i++) {
        struct diamond part = {block.x + (i % 2 ? quarter : -quarter),
                               block.y + (i / 2 ? quarter : -quarter), 2 * quarter};
        uint8_t here = verdict_uniform_tile(verdict_on(generator, part));
        if (!here || (i && here != tile))
            return 0;
        tile = here;
    }
    return tile;
}

static bool generate(const struct generator *generator, struct block *block) {
    enum { SIDE = BLOCK_SIZE + 1 };
    struct samples run;
    run.count = BLOCK_CORNERS;
    for (int i = 0; i < BLOCK_CORNERS; i++) {
        run.x[i] = 2 * ((int64_t)block->node.bx * BLOCK_SIZE + i % SIDE);
        run.y[i] = 2 * ((int64_t)block->node.by * BLOCK_SIZE + i / SIDE);
    }
    generator_sample(generator, &run);
    for (int i = 0; i < BLOCK_CELLS; i++)
        block->cells[i] = run.tiles[i + i / BLOCK_SIZE];
    int32_t any_height = 0;
    for (int i = 0; i < BLOCK_CORNERS; i++)
        any_height |= run.heights[i] >> HEIGHT_SHIFT;
    if (!any_height)
        return true;
    block->heights = malloc(BLOCK_CORNERS * sizeof(int16_t));
    for (int i = 0; block->heights && i < BLOCK_CORNERS; i++)
        block->heights[i] = (int16_t)(run.heights[i] >> HEIGHT_SHIFT);
    return block->heights != NULL;
}

static bool fill(const struct world *world, struct block *block) {
    int32_t bx = block->node.bx, by = block->node.by;
    uint8_t tile = uniform_tile(&world->generators[0], block_diamond(bx, by));
    if (!tile && !generate(&world->generators[0], block))
        return false;
    for (int i = 0; i < BLOCK_CELLS; i++) {
        if (!is_on_grid(bx * BLOCK_SIZE + i % BLOCK_SIZE, by * BLOCK_SIZE + i / BLOCK_SIZE))
            block->cells[i] = 0;
        else if (tile)
            block->cells[i] = tile;
    }
    block_cache_count(world->cache, tile ? BLOCKS_UNIFORM : BLOCKS_GENERATED, 1);
    return true;
}

static struct block *find_or_generate(const struct map *map, int32_t bx, int32_t by, bool keeps) {
    const struct world *world = world_of(map);
    struct block *block = block_cache_find(world->cache, world->identity, bx, by);
    if (block)
        return block;
    block = block_create(bx, by);
    if (!block || !fill(world, block)) {
        block_unref(block);
        return NULL;
    }
    map_seal_block(map, block);
    if (keeps)
        block_cache_keep(world->cache, world->identity, block);
    return block;
}

struct block *world_block(const struct map *map, int32_t bx, int32_t by) {
    return find_or_generate(map, bx, by, true);
}

struct block *world_block_for_edit(const struct map *map, int32_t bx, int32_t by) {
    return find_or_generate(map, bx, by, false);
}
