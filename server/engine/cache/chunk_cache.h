/* Baked chunks by stamp, within a budget of bytes. Frame thread only.
 *
 * An entry exists while it has pixels, is being made, or is held. Among those that are not held,
 * the one that was held longest ago is evicted first. */
#pragma once

#include "engine/codecs/encode.h"
#include "engine/jobs/job_queue.h"
#include "engine/raster/bake.h"
#include "util/blob.h"

enum hold {
    HOLD_VISIBLE,  /* on a screen, or about to be: evicted only for one that is required */
    HOLD_REQUIRED, /* by a frame in progress: never evicted, even beyond the budget */
};

struct encoding {
    enum pixel_format format;
    int quality;
};

struct cached_chunk {
    uint64_t stamp;
    struct encoding encoding;
    struct blob *pixels;  /* null until they are ready */
    struct bake_job *job; /* the work on them, or null */
    struct list waiters;  /* for those pixels */
    uint64_t last_frame;  /* the last reply that carried the pixels, so none carries them twice */

    /* The rest is private. */
    unsigned holds[2];
    size_t bytes;
    struct list link;
    struct cached_chunk *next_in_bucket;
};

struct chunk_cache {
    size_t budget, bytes; /* required chunks can take `bytes` beyond the budget */
    uint64_t evictions;
    struct list idle, visible; /* those that may be evicted, in that order */
    struct list spare_entries;
    struct cached_chunk **buckets;
};

bool chunk_cache_init(struct chunk_cache *cache, size_t budget);

/* Once nothing is held or being made. */
void chunk_cache_finish(struct chunk_cache *cache);

struct cached_chunk *chunk_cache_find(const struct chunk_cache *cache, uint64_t stamp,
                                      struct encoding encoding);

/* Finds or makes an entry. Null without memory. */
struct cached_chunk *chunk_cache_hold(struct chunk_cache *cache, uint64_t stamp,
                                      struct encoding encoding, enum hold hold);
void chunk_cache_release(struct chunk_cache *cache, struct cached_chunk *chunk, enum hold hold);

/* Evicts chunks until `bytes` more fit: idle ones, and for HOLD_REQUIRED visible ones too. Returns
 * whether they do. */
bool chunk_cache_make_room(struct chunk_cache *cache, size_t bytes, enum hold hold);

/* A buffer for a chunk in the lender's memory, or null. It may evict an idle chunk from there. */
struct blob *chunk_cache_borrow(struct chunk_cache *cache, struct blob_lender *lender);

/* Evicts the chunks in that memory: at once, or as soon as they are no longer required. */
void chunk_cache_close_lender(struct chunk_cache *cache, struct blob_lender *lender);

/* Counts `bytes` for a picture while `job` makes it. */
void chunk_cache_reserve(struct chunk_cache *cache, struct cached_chunk *chunk,
                         struct bake_job *job, size_t bytes);

/* Ends the reservation, and takes over `pixels`, which are null if none were made. The entry may be
 * gone afterwards unless it is held. */
void chunk_cache_fill(struct chunk_cache *cache, struct cached_chunk *chunk, struct blob *pixels);

/* Takes the pixels out of a picture on which the caller has a HOLD_REQUIRED, to paint over them.
 * Null if anything else uses them. */
struct blob *chunk_cache_take(struct chunk_cache *cache, struct cached_chunk *chunk);
