#include "engine/worldgen/block_cache.h"

#include "base/hash.h"

#include <stdlib.h>
#include <string.h>
#include <uv.h>

enum { WAYS = 8 };

struct cached_block {
    uint64_t world;
    struct block *block;
};

/* A block has one set in which it can be. Each set has its most recently used entry first. */
struct block_cache {
    atomic_uint references;
    _Atomic uint64_t counters[WORLD_COUNTERS];
    uv_mutex_t lock;
    size_t set_count;
    struct cached_block sets[][WAYS];
};

struct block_cache *block_cache_create(size_t budget) {
    size_t set_count = budget / (WAYS * (GENERATED_BLOCK_BYTES + sizeof(struct cached_block)));
    struct block_cache *cache = calloc(1, sizeof *cache + set_count * sizeof cache->sets[0]);
    if (!cache || uv_mutex_init(&cache->lock)) {
        free(cache);
        return NULL;
    }
    atomic_init(&cache->references, 1);
    cache->set_count = set_count;
    return cache;
}

struct block_cache *block_cache_ref(struct block_cache *cache) {
    atomic_fetch_add(&cache->references, 1);
    return cache;
}

void block_cache_unref(struct block_cache *cache) {
    if (!cache || atomic_fetch_sub(&cache->references, 1) != 1)
        return;
    for (size_t set = 0; set < cache->set_count; set++)
        for (int way = 0; way < WAYS; way++)
            block_unref(cache->sets[set][way].block);
    uv_mutex_destroy(&cache->lock);
    free(cache);
}

/* Brings a block's entry to the front of its set, or else the entry that is next to go. */
static struct cached_block *bring_forward(struct block_cache *cache, uint64_t world, int32_t bx,
                                          int32_t by, bool must, bool *found) {
    uint64_t place = (uint64_t)(uint32_t)bx << 32 | (uint32_t)by;
    struct cached_block *set = cache->sets[hash_with(world, place) % cache->set_count];
    for (size_t way = 0; way < WAYS; way++) {
        struct cached_block entry = set[way];
        *found = entry.block && entry.world == world && entry.block->node.bx == bx &&
                 entry.block->node.by == by;
        if (*found || (must && way == WAYS - 1)) {
            memmove(set + 1, set, way * sizeof *set);
            *set = entry;
            break;
        }
    }
    return set;
}

struct block *block_cache_find(struct block_cache *cache, uint64_t world, int32_t bx, int32_t by) {
    if (!cache->set_count)
        return NULL;
    bool found;
    uv_mutex_lock(&cache->lock);
    const struct cached_block *entry = bring_forward(cache, world, bx, by, false, &found);
    struct block *block = found ? block_ref(entry->block) : NULL;
    uv_mutex_unlock(&cache->lock);
    return block;
}

void block_cache_keep(struct block_cache *cache, uint64_t world, struct block *block) {
    if (!cache->set_count)
        return;
    bool found;
    uv_mutex_lock(&cache->lock);
    struct cached_block *entry =
        bring_forward(cache, world, block->node.bx, block->node.by, true, &found);
    struct block *old = entry->block;
    *entry = (struct cached_block){world, block_ref(block)};
    uv_mutex_unlock(&cache->lock);
    if (!found)
        block_cache_count(cache, old ? BLOCKS_DROPPED : BLOCKS_HELD, 1);
    block_unref(old);
}

void block_cache_count(struct block_cache *cache, enum world_counter counter, uint64_t more) {
    atomic_fetch_add_explicit(&cache->counters[counter], more, memory_order_relaxed);
}

uint64_t block_cache_counted(const struct block_cache *cache, enum world_counter counter) {
    return atomic_load_explicit(&cache->counters[counter], memory_order_relaxed);
}
