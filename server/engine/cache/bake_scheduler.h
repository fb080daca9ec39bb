/* Has the workers make the pictures that the cache lacks. Frame thread only.
 *
 * A picture has at most one job, however many want it. A more urgent order promotes that job, and
 * it is dropped from the queue when the last hold on its picture goes.
 *
 * A job may wait for one other picture, which it holds: the raw one that it is to encode, or the
 * one from before an edit that it is to patch. So a slow bake outlives the stamp that it was
 * ordered under, and however fast the edits come, it is finished once and patched from then on. */
#pragma once

#include "engine/cache/buffer_pool.h"
#include "engine/cache/chunk_cache.h"
#include "engine/cache/stamps.h"
#include "engine/jobs/thread_pool.h"
#include "util/histogram.h"

struct bake_counters {
    uint64_t bakes;      /* chunks painted, whole or in part */
    uint64_t patches;    /* bakes that only brought an earlier picture up to date */
    uint64_t prefetches; /* bakes that were ordered ahead of a camera */
    uint64_t encodes, previews;
    uint64_t slices;          /* calls of bake_work_run(), for all kinds of job */
    uint64_t hits, misses;    /* chunks that a view needed, by whether the cache had them */
    uint64_t merged, dropped; /* orders that joined an existing job; jobs cancelled */
    struct histogram bake_time;
};

struct bake_scheduler {
    struct chunk_cache cache;
    struct buffer_pool buffers;
    struct stamps *stamps;
    struct thread_pool *pool;
    size_t jobs; /* that wait or run */
    struct list spare_jobs;
    struct list pending; /* every client's struct pending_chunks (memory_pressure.h) */
    struct bake_counters counters;
};

struct bake_scheduler_options {
    unsigned workers;
    size_t cache_bytes;
    size_t reply_bytes; /* what replies in progress may take beyond the cache */
    size_t max_jobs;
};

/* Whether or not this succeeds, bake_scheduler_close() follows, and the loop runs once more after
 * that. */
bool bake_scheduler_init(struct bake_scheduler *bakes, uv_loop_t *loop,
                         const struct bake_scheduler_options *options, struct fault *fault);

/* Waits for the workers. Every hold must have gone by the time that their jobs are done. */
void bake_scheduler_close(struct bake_scheduler *bakes);

struct bake_order {
    const struct stamp_source *source;
    struct chunk_key key;
    struct stamp stamp; /* of the exact picture, even in an order for its preview */
    bool is_preview;
    enum priority priority;
    unsigned sequence;          /* how many jobs the same request ordered before this one */
    struct blob_lender *lender; /* null, or memory in which the client can read a raw chunk */
};

/* Orders the pixels of a held picture, unless it has them or a job is making them. An order that is
 * not urgent fails with `busy` rather than evict anything that is held. */
bool bake_scheduler_order(struct bake_scheduler *bakes, struct cached_chunk *chunk,
                          const struct bake_order *order, struct fault *fault);

/* Whether a picture is waiting for a whole bake, and not only for a patch or an encoding. */
bool bake_scheduler_is_slow(const struct cached_chunk *chunk);

/* The counterpart of chunk_cache_hold(). */
void bake_scheduler_release(struct bake_scheduler *bakes, struct cached_chunk *chunk,
                            enum hold hold);

/* Appended to the `waiters` of a picture that is held and has been ordered. It is taken off the
 * list and called once, with a fault if the picture could not be made. */
struct waiter {
    struct list link;
    void (*settled)(struct waiter *waiter, const struct fault *fault);
};
