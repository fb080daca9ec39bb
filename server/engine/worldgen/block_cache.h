/* The generated blocks that were used last, of any number of worlds, within one budget of bytes.
 * It also keeps those worlds' counters. Any thread may use it. */
#pragma once

#include "engine/map/block_tree.h"

enum { STORE_DEFAULT_MB = 16 };

enum world_counter {
    BLOCKS_GENERATED, /* by sampling the noise */
    BLOCKS_DROPPED,
    BLOCKS_HELD,
    BLOCKS_UNIFORM, /* filled in from a verdict */
    BLOCKS_CULLED,  /* left out of a picture on their range of heights alone */
    CHUNKS_UNIFORM,
    CHUNKS_UNIFORM_BAKED,
    WORLD_COUNTERS
};

enum { STORE_BLOCK_BYTES = sizeof(struct block) + BLOCK_CORNERS * sizeof(int16_t) };

struct store;

/* Null without memory. */
struct store *store_create(size_t budget);
struct store *store_ref(struct store *store);
void store_unref(struct store *store);

/* A new reference to a block of the world that has this identity, or null. */
struct block *store_find(struct store *store, uint64_t world, int32_t bx, int32_t by);

/* Takes a reference of its own to a sealed block, and drops an older one if it must. */
void store_keep(struct store *store, uint64_t world, struct block *block);

void store_count(struct store *store, enum world_counter counter, uint64_t more);
uint64_t store_counted(const struct store *store, enum world_counter counter);
