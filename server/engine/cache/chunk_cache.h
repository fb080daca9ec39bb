/* Baked chunks by stamp, within a budget of bytes. Frame thread only.
 *
 * A picture's entry exists while it has pixels, is being made, or is held. There are two holds:
 * - a need: a reply must send these pixels, so nothing evicts them, even beyond the budget;
 * - a watch: they are on a screen or about to be, so only a need evicts them.
 * Among the rest, the least recently held goes first. */
#pragma once

#include "engine/codecs/encode.h"
#include "engine/jobs/job_queue.h"
#include "engine/raster/bake.h"
#include "util/blob.h"

enum hold { HOLD_WATCH, HOLD_NEED };

struct encoding {
    enum pixel_format format;
    int quality;
};

struct picture {
    uint64_t stamp;
    struct encoding encoding;
    struct blob *pixels; /* null until they are ready */
    struct batch *batch; /* the bakery's work on them, or null */
    struct list waiters; /* the bakery's */
    uint64_t last_sent;  /* for the service, to send each picture once in a reply */

    /* The cache's own. */
    unsigned holds[2];
    size_t bytes;
    struct list link;
    struct picture *next_in_bucket;
};

struct cache {
    size_t budget, bytes; /* needs can take `bytes` beyond the budget */
    uint64_t evictions;
    struct list idle, watched; /* those that may be evicted, in that order */
    struct list spare_entries;
    struct picture **buckets;
};

bool cache_init(struct cache *cache, size_t budget);

/* Once nothing is held or being made. */
void cache_finish(struct cache *cache);

struct picture *cache_find(const struct cache *cache, uint64_t stamp, struct encoding encoding);

/* Finds or makes an entry. Null without memory. */
struct picture *cache_hold(struct cache *cache, uint64_t stamp, struct encoding encoding,
                           enum hold hold);
void cache_release(struct cache *cache, struct picture *picture, enum hold hold);

/* Evicts what a hold of this kind may, until `bytes` more fit. Returns whether they do. */
bool cache_make_room(struct cache *cache, size_t bytes, enum hold hold);

/* Counts `bytes` for a picture while `batch` makes it. */
void cache_reserve(struct cache *cache, struct picture *picture, struct batch *batch, size_t bytes);

/* Ends that, and takes over `pixels`, which are null if none were made. The entry may be gone
 * afterwards unless it is held. */
void cache_fill(struct cache *cache, struct picture *picture, struct blob *pixels);

/* Takes a picture's pixels out of the cache, to be painted over. Null if anything else uses them.
 */
struct blob *cache_take(struct cache *cache, struct picture *picture);
