#include "engine/cache/chunk_cache.h"

#include <stdlib.h>

enum { BUCKETS = 1 << 14 };

bool cache_init(struct cache *cache, size_t budget) {
    *cache = (struct cache){.budget = budget, .buckets = calloc(BUCKETS, sizeof(struct picture *))};
    list_init(&cache->idle);
    list_init(&cache->watched);
    list_init(&cache->spare_entries);
    return cache->buckets != NULL;
}

void cache_finish(struct cache *cache) {
    cache->budget = 0;
    cache_make_room(cache, 0, HOLD_NEED);
    list_for_each (link, &cache->spare_entries)
        free(container_of(link, struct picture, link));
    free(cache->buckets);
}

/* Where the entry is linked from, or where it would be. Stamps are hashes already. */
static struct picture **locate(const struct cache *cache, uint64_t stamp,
                               struct encoding encoding) {
    struct picture **at = &cache->buckets[stamp % BUCKETS];
    while (*at && ((*at)->stamp != stamp || (*at)->encoding.format != encoding.format ||
                   (*at)->encoding.quality != encoding.quality))
        at = &(*at)->next_in_bucket;
    return at;
}

struct picture *cache_find(const struct cache *cache, uint64_t stamp, struct encoding encoding) {
    return *locate(cache, stamp, encoding);
}

/* After any change to an entry: puts it last in the list that suits it, or retires it. */
static void refile(struct cache *cache, struct picture *picture) {
    list_remove(&picture->link);
    if (picture->holds[HOLD_NEED] || picture->batch)
        return;
    if (picture->pixels) {
        list_append(picture->holds[HOLD_WATCH] ? &cache->watched : &cache->idle, &picture->link);
    } else if (!picture->holds[HOLD_WATCH]) {
        *locate(cache, picture->stamp, picture->encoding) = picture->next_in_bucket;
        list_append(&cache->spare_entries, &picture->link);
    }
}

static void set_contents(struct cache *cache, struct picture *picture, struct blob *pixels,
                         struct batch *batch, size_t bytes) {
    cache->bytes += bytes - picture->bytes;
    picture->pixels = pixels;
    picture->batch = batch;
    picture->bytes = bytes;
    refile(cache, picture);
}

static struct picture *new_entry(struct cache *cache) {
    if (list_is_empty(&cache->spare_entries))
        return malloc(sizeof(struct picture));
    struct list *link = cache->spare_entries.previous;
    list_remove(link);
    return container_of(link, struct picture, link);
}

struct picture *cache_hold(struct cache *cache, uint64_t stamp, struct encoding encoding,
                           enum hold hold) {
    struct picture **at = locate(cache, stamp, encoding), *picture = *at;
    if (!picture) {
        picture = new_entry(cache);
        if (!picture)
            return NULL;
        *picture = (struct picture){.stamp = stamp, .encoding = encoding};
        list_init(&picture->waiters);
        list_init(&picture->link);
        *at = picture;
    }
    picture->holds[hold]++;
    refile(cache, picture);
    return picture;
}

void cache_release(struct cache *cache, struct picture *picture, enum hold hold) {
    picture->holds[hold]--;
    refile(cache, picture);
    cache_make_room(cache, 0, HOLD_NEED);
}

bool cache_make_room(struct cache *cache, size_t bytes, enum hold hold) {
    while (cache->bytes + bytes > cache->budget) {
        struct list *from =
            list_is_empty(&cache->idle) && hold == HOLD_NEED ? &cache->watched : &cache->idle;
        if (list_is_empty(from))
            return false;
        struct picture *victim = container_of(from->next, struct picture, link);
        blob_unref(victim->pixels);
        set_contents(cache, victim, NULL, NULL, 0);
        cache->evictions++;
    }
    return true;
}

void cache_reserve(struct cache *cache, struct picture *picture, struct batch *batch,
                   size_t bytes) {
    set_contents(cache, picture, NULL, batch, bytes);
}

void cache_fill(struct cache *cache, struct picture *picture, struct blob *pixels) {
    set_contents(cache, picture, pixels, NULL, pixels ? pixels->size : 0);
    cache_make_room(cache, 0, HOLD_NEED);
}

struct blob *cache_take(struct cache *cache, struct picture *picture) {
    struct blob *pixels = picture->pixels;
    if (!pixels || pixels->references > 1 || picture->holds[HOLD_NEED])
        return NULL;
    set_contents(cache, picture, NULL, NULL, 0);
    return pixels;
}
