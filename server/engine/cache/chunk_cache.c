#include "engine/cache/chunk_cache.h"

#include <stdlib.h>

enum { BUCKETS = 1 << 14 };

bool chunk_cache_init(struct chunk_cache *cache, size_t budget) {
    *cache = (struct chunk_cache){.budget = budget,
                                  .buckets = calloc(BUCKETS, sizeof(struct cached_chunk *))};
    list_init(&cache->idle);
    list_init(&cache->visible);
    list_init(&cache->spare_entries);
    return cache->buckets != NULL;
}

void chunk_cache_finish(struct chunk_cache *cache) {
    cache->budget = 0;
    chunk_cache_make_room(cache, 0, HOLD_REQUIRED);
    list_for_each (link, &cache->spare_entries)
        free(container_of(link, struct cached_chunk, link));
    free(cache->buckets);
}

/* Where the entry is linked from, or where it would be. Stamps are hashes already. */
static struct cached_chunk **locate(const struct chunk_cache *cache, uint64_t stamp,
                                    struct encoding encoding) {
    struct cached_chunk **at = &cache->buckets[stamp % BUCKETS];
    while (*at && ((*at)->stamp != stamp || (*at)->encoding.format != encoding.format ||
                   (*at)->encoding.quality != encoding.quality))
        at = &(*at)->next_in_bucket;
    return at;
}

struct cached_chunk *chunk_cache_find(const struct chunk_cache *cache, uint64_t stamp,
                                      struct encoding encoding) {
    return *locate(cache, stamp, encoding);
}

static bool is_recalled(const struct blob *pixels) {
    return pixels && pixels->lender && pixels->lender->is_closed;
}

/* Call it after any change to an entry. One that no reply or job needs goes to the end of its
 * eviction list, or is removed if it has no pixels and is on no screen. */
static void refile(struct chunk_cache *cache, struct cached_chunk *chunk) {
    list_remove(&chunk->link);
    if (chunk->holds[HOLD_REQUIRED] || chunk->job)
        return;
    if (is_recalled(chunk->pixels)) {
        blob_unref(chunk->pixels);
        chunk->pixels = NULL;
        cache->bytes -= chunk->bytes;
        chunk->bytes = 0;
    }
    if (chunk->pixels) {
        list_append(chunk->holds[HOLD_VISIBLE] ? &cache->visible : &cache->idle, &chunk->link);
    } else if (!chunk->holds[HOLD_VISIBLE]) {
        *locate(cache, chunk->stamp, chunk->encoding) = chunk->next_in_bucket;
        list_append(&cache->spare_entries, &chunk->link);
    }
}

static void set_contents(struct chunk_cache *cache, struct cached_chunk *chunk, struct blob *pixels,
                         struct bake_job *job, size_t bytes) {
    cache->bytes += bytes - chunk->bytes;
    chunk->pixels = pixels;
    chunk->job = job;
    chunk->bytes = bytes;
    refile(cache, chunk);
}

static struct cached_chunk *new_entry(struct chunk_cache *cache) {
    if (list_is_empty(&cache->spare_entries))
        return malloc(sizeof(struct cached_chunk));
    struct list *link = cache->spare_entries.previous;
    list_remove(link);
    return container_of(link, struct cached_chunk, link);
}

struct cached_chunk *chunk_cache_hold(struct chunk_cache *cache, uint64_t stamp,
                                      struct encoding encoding, enum hold hold) {
    struct cached_chunk **at = locate(cache, stamp, encoding), *chunk = *at;
    if (!chunk) {
        chunk = new_entry(cache);
        if (!chunk)
            return NULL;
        *chunk = (struct cached_chunk){.stamp = stamp, .encoding = encoding};
        list_init(&chunk->waiters);
        list_init(&chunk->link);
        *at = chunk;
    }
    chunk->holds[hold]++;
    refile(cache, chunk);
    return chunk;
}

void chunk_cache_release(struct chunk_cache *cache, struct cached_chunk *chunk, enum hold hold) {
    chunk->holds[hold]--;
    refile(cache, chunk);
    chunk_cache_make_room(cache, 0, HOLD_REQUIRED);
}

static void evict(struct chunk_cache *cache, struct cached_chunk *victim) {
    blob_unref(victim->pixels);
    set_contents(cache, victim, NULL, NULL, 0);
    cache->evictions++;
}

bool chunk_cache_make_room(struct chunk_cache *cache, size_t bytes, enum hold hold) {
    while (cache->bytes + bytes > cache->budget) {
        struct list *from =
            list_is_empty(&cache->idle) && hold == HOLD_REQUIRED ? &cache->visible : &cache->idle;
        if (list_is_empty(from))
            return false;
        evict(cache, container_of(from->next, struct cached_chunk, link));
    }
    return true;
}

static void evict_lent(struct chunk_cache *cache, struct list *from,
                       const struct blob_lender *lender, size_t kept) {
    list_for_each (link, from) {
        struct cached_chunk *chunk = container_of(link, struct cached_chunk, link);
        if (lender->count <= kept)
            return;
        if (chunk->pixels->lender == lender)
            evict(cache, chunk);
    }
}

struct blob *chunk_cache_borrow(struct chunk_cache *cache, struct blob_lender *lender) {
    /* Reusing a few buffers spares both processes the page faults of fresh ones. */
    enum { USUAL_COUNT = 32 };
    evict_lent(cache, &cache->idle, lender, USUAL_COUNT - 1);
    return lender->lend(lender, CHUNK_BYTES);
}

void chunk_cache_close_lender(struct chunk_cache *cache, struct blob_lender *lender) {
    lender->is_closed = true;
    evict_lent(cache, &cache->idle, lender, 0);
    evict_lent(cache, &cache->visible, lender, 0);
}

void chunk_cache_reserve(struct chunk_cache *cache, struct cached_chunk *chunk,
                         struct bake_job *job, size_t bytes) {
    set_contents(cache, chunk, NULL, job, bytes);
}

void chunk_cache_fill(struct chunk_cache *cache, struct cached_chunk *chunk, struct blob *pixels) {
    set_contents(cache, chunk, pixels, NULL, pixels ? pixels->size : 0);
    chunk_cache_make_room(cache, 0, HOLD_REQUIRED);
}

struct blob *chunk_cache_take(struct chunk_cache *cache, struct cached_chunk *chunk) {
    struct blob *pixels = chunk->pixels;
    if (!pixels || pixels->references > 1 || is_recalled(pixels) || chunk->holds[HOLD_REQUIRED] > 1)
        return NULL;
    set_contents(cache, chunk, NULL, NULL, 0);
    return pixels;
}
