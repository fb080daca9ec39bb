#include "engine/worldgen/block_cache.h"

#include "base/hash.h"

#include <stdlib.h>
#include <string.h>
#include <uv.h>

enum { WAYS = 8 };

struct entry {
    uint64_t world;
    struct block *block;
};

/* A block has one set in which it can be. Each set has its most recently used entry first. */
struct block_cache {
    atomic_uint references;
    _Atomic uint64_t counters[WORLD_COUNTERS];
    uv_mutex_t lock;
    size_t set_count;
    struct entry sets[][WAYS];
};

struct block_cache *block_cache_create(size_t budget) {
    size_t set_count = budget / (WAYS * (GENERATED_BLOCK_BYTES + sizeof(struct entry)));
    struct block_cache *store = calloc(1, sizeof *store + set_count * sizeof store->sets[0]);
    if (!store || uv_mutex_init(&store->lock)) {
        free(store);
        return NULL;
    }
    atomic_init(&store->references, 1);
    store->set_count = set_count;
    return store;
}

struct block_cache *block_cache_ref(struct block_cache *store) {
    atomic_fetch_add(&store->references, 1);
    return store;
}

void block_cache_unref(struct block_cache *store) {
    if (!store || atomic_fetch_sub(&store->references, 1) != 1)
        return;
    for (size_t set = 0; set < store->set_count; set++)
        for (int way = 0; way < WAYS; way++)
            block_unref(store->sets[set][way].block);
    uv_mutex_destroy(&store->lock);
    free(store);
}

/* Brings a block's entry to the front of its set, or else the entry that is next to go. */
static struct entry *bring_forward(struct block_cache *store, uint64_t world, int32_t bx,
                                   int32_t by, bool must, bool *found) {
    uint64_t place = (uint64_t)(uint32_t)bx << 32 | (uint32_t)by;
    struct entry *set = store->sets[hash_with(world, place) % store->set_count];
    for (size_t way = 0; way < WAYS; way++) {
        struct entry entry = set[way];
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

struct block *block_cache_find(struct block_cache *store, uint64_t world, int32_t bx, int32_t by) {
    if (!store->set_count)
        return NULL;
    bool found;
    uv_mutex_lock(&store->lock);
    const struct entry *entry = bring_forward(store, world, bx, by, false, &found);
    struct block *block = found ? block_ref(entry->block) : NULL;
    uv_mutex_unlock(&store->lock);
    return block;
}

void block_cache_keep(struct block_cache *store, uint64_t world, struct block *block) {
    if (!store->set_count)
        return;
    bool found;
    uv_mutex_lock(&store->lock);
    struct entry *entry = bring_forward(store, world, block->node.bx, block->node.by, true, &found);
    struct block *old = entry->block;
    *entry = (struct entry){world, block_ref(block)};
    uv_mutex_unlock(&store->lock);
    if (!found)
        block_cache_count(store, old ? BLOCKS_DROPPED : BLOCKS_HELD, 1);
    block_unref(old);
}

void block_cache_count(struct block_cache *store, enum world_counter counter, uint64_t more) {
    atomic_fetch_add_explicit(&store->counters[counter], more, memory_order_relaxed);
}

uint64_t block_cache_counted(const struct block_cache *store, enum world_counter counter) {
    return atomic_load_explicit(&store->counters[counter], memory_order_relaxed);
}
