/* The most recently used generated blocks of any number of worlds, within one budget of bytes.
 * It also keeps those worlds' counters. Any thread may use it. */
#pragma once

#include "engine/map/block_tree.h"

enum { BLOCK_CACHE_DEFAULT_MB = 16 };

enum world_counter {
    BLOCKS_GENERATED, /* by sampling the noise */
    BLOCKS_DROPPED,
    BLOCKS_HELD,
    BLOCKS_UNIFORM, /* proved uniform (verdict.h), and filled in without sampling */
    BLOCKS_CULLED,  /* left out of a picture on their range of heights alone */
    CHUNKS_UNIFORM,
    CHUNKS_UNIFORM_BAKED,
    WORLD_COUNTERS
};

enum { GENERATED_BLOCK_BYTES = sizeof(struct block) + BLOCK_CORNERS * sizeof(int16_t) };

struct block_cache;

/* Null without memory. */
struct block_cache *block_cache_create(size_t budget);
struct block_cache *block_cache_ref(struct block_cache *cache);
void block_cache_unref(struct block_cache *cache);

/* A new reference to a block of the world that has this identity, or null. */
struct block *block_cache_find(struct block_cache *cache, uint64_t world, int32_t bx, int32_t by);

/* Takes a reference of its own to a sealed block, and drops an older one if it must. */
void block_cache_keep(struct block_cache *cache, uint64_t world, struct block *block);

void block_cache_count(struct block_cache *cache, enum world_counter counter, uint64_t more);
uint64_t block_cache_counted(const struct block_cache *cache, enum world_counter counter);
