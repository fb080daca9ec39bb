#include "engine/cache/bake_scheduler.h"

#include <stdlib.h>
#include <string.h>

/* The making of one picture. The worker reads and writes only this, never the cache. */
struct bake_job {
    struct job work;
    struct bake_scheduler *bakes;
    struct cached_chunk *chunk;
    struct list link;
    bool ahead;

    struct map *map;
    struct draw_params params;
    struct chunk_key key;
    struct encoding encoding;
    struct blob *source; /* pixels to encode, or an earlier picture to copy; or null */
    struct blob *target; /* null for an encoded picture */
    bool paints, patches;
    struct box changed;

    bool succeeded;
    uint64_t paint_ns;
    uint8_t *encoded;
    size_t encoded_size;
    struct fault fault;
};

static const struct encoding raw = {FORMAT_RGBA, 0};

static void run_job(struct job *work, struct worker *worker) {
    struct bake_job *job = container_of(work, struct bake_job, work);
    struct blob *home = job->target ? job->target : job->source;
    uint32_t *pixels = home ? (uint32_t *)home->bytes : worker->pixels;
    job->succeeded = true;
    if (job->paints) {
        uint64_t start = uv_hrtime();
        if (job->source)
            memcpy(pixels, job->source->bytes, CHUNK_BYTES);
        job->succeeded = bake_chunk(worker->baker, job->map, &job->params, job->key,
                                    job->patches ? &job->changed : NULL, pixels, &job->fault);
        job->paint_ns = uv_hrtime() - start;
    }
    if (job->succeeded && !job->target)
        job->succeeded = encode_image(&(struct image){pixels, CHUNK_SIZE, CHUNK_SIZE, CHUNK_SIZE},
                                      job->encoding.format, job->encoding.quality, &job->encoded,
                                      &job->encoded_size, &job->fault);
}

static void retire(struct bake_job *job) {
    map_unref(job->map);
    blob_unref(job->source);
    blob_unref(job->target);
    list_append(&job->bakes->spare_jobs, &job->link);
}

static void count(struct bake_counters *counters, const struct bake_job *job) {
    counters->encodes += !job->target;
    if (!job->paints)
        return;
    counters->bakes++;
    counters->patches += job->patches;
    counters->prefetches += job->ahead;
    histogram_add(&counters->bake_time, job->paint_ns);
}

static void finish_job(struct job *work) {
    struct bake_job *job = container_of(work, struct bake_job, work);
    struct bake_scheduler *bakes = job->bakes;
    struct blob *pixels = NULL;
    if (job->succeeded) {
        count(&bakes->counters, job);
        pixels = job->target ? blob_ref(job->target)
                             : buffer_pool_adopt(&bakes->buffers, job->encoded, job->encoded_size,
                                                 &job->fault);
    }
    /* A waiter may release the picture, or take other waiters off the list. */
    struct list waiters;
    list_init(&waiters);
    list_take_all(&waiters, &job->chunk->waiters);
    chunk_cache_fill(&bakes->cache, job->chunk, pixels);
    while (!list_is_empty(&waiters)) {
        struct waiter *waiter = container_of(waiters.next, struct waiter, link);
        list_remove(&waiter->link);
        waiter->settled(waiter, pixels ? NULL : &job->fault);
    }
    retire(job);
}

static struct bake_job *new_job(struct bake_scheduler *bakes, struct cached_chunk *chunk,
                                const struct bake_order *order) {
    struct bake_job *job;
    if (list_is_empty(&bakes->spare_jobs)) {
        job = malloc(sizeof *job);
    } else {
        job = container_of(bakes->spare_jobs.previous, struct bake_job, link);
        list_remove(&job->link);
    }
    if (job)
        *job = (struct bake_job){.work = {.run = run_job, .done = finish_job},
                                 .bakes = bakes,
                                 .chunk = chunk,
                                 .ahead = order->priority != PRIORITY_NOW,
                                 .map = map_ref(order->map),
                                 .params = *order->params,
                                 .key = order->key,
                                 .encoding = chunk->encoding,
                                 .paints = true,
                                 .changed = order->stamp.changed};
    return job;
}

/* Finds pixels that save work: the raw picture to encode, or the one from before an edit. */
static void find_source(struct bake_job *job, const struct stamp *stamp) {
    struct chunk_cache *cache = &job->bakes->cache;
    bool encodes = job->encoding.format != FORMAT_RGBA;
    struct cached_chunk *known =
        chunk_cache_find(cache, encodes ? stamp->value : stamp->earlier, raw);
    if (!known || !known->pixels)
        return;
    if (encodes) {
        job->source = blob_ref(known->pixels);
        job->paints = false;
        return;
    }
    job->target = chunk_cache_take(cache, known);
    /* At full size, copying a picture that is in use is no faster than baking. */
    if (!job->target && job->key.level > 0)
        job->source = blob_ref(known->pixels);
    job->patches = job->target || job->source;
}

static bool start_job(struct bake_job *job, const struct bake_order *order, struct fault *fault) {
    struct bake_scheduler *bakes = job->bakes;
    find_source(job, &order->stamp);
    if (!chunk_cache_make_room(&bakes->cache, CHUNK_BYTES,
                               job->ahead ? HOLD_VISIBLE : HOLD_REQUIRED) &&
        job->ahead)
        return FAIL(fault, ISOBAKE_BUSY, "the cache is full of what is on screen");
    if (!job->target && job->encoding.format == FORMAT_RGBA) {
        job->target = buffer_pool_take(&bakes->buffers, CHUNK_BYTES, fault);
        if (!job->target)
            return false;
    }
    if (!thread_pool_submit(bakes->pool, &job->work, order->priority, order->place))
        return FAIL(fault, ISOBAKE_BUSY, "the queue of chunks to bake is full");
    chunk_cache_reserve(&bakes->cache, job->chunk, job, CHUNK_BYTES);
    return true;
}

bool bake_scheduler_order(struct bake_scheduler *bakes, struct cached_chunk *chunk,
                          const struct bake_order *order, struct fault *fault) {
    if (chunk->pixels)
        return true;
    if (chunk->job) {
        bakes->counters.merged++;
        thread_pool_promote(bakes->pool, &chunk->job->work, order->priority, order->place);
        return true;
    }
    struct bake_job *job = new_job(bakes, chunk, order);
    if (!job)
        return fail_no_memory(fault);
    if (start_job(job, order, fault))
        return true;
    retire(job);
    return false;
}

void bake_scheduler_release(struct bake_scheduler *bakes, struct cached_chunk *chunk,
                            enum hold hold) {
    struct bake_job *job = chunk->job;
    if (job && chunk->holds[HOLD_VISIBLE] + chunk->holds[HOLD_REQUIRED] == 1 &&
        thread_pool_cancel(bakes->pool, &job->work)) {
        bakes->counters.dropped++;
        chunk_cache_fill(&bakes->cache, chunk, NULL);
        retire(job);
    }
    chunk_cache_release(&bakes->cache, chunk, hold);
}

bool bake_scheduler_init(struct bake_scheduler *bakes, uv_loop_t *loop,
                         const struct bake_scheduler_options *options, struct fault *fault) {
    *bakes = (struct bake_scheduler){.stamps = stamps_create()};
    list_init(&bakes->spare_jobs);
    list_init(&bakes->pending);
    buffer_pool_init(&bakes->buffers, loop, options->cache_bytes + options->reply_bytes);
    if (!chunk_cache_init(&bakes->cache, options->cache_bytes) || !bakes->stamps)
        return fail_no_memory(fault);
    struct thread_pool_options pool = {
        .name = "isobake-bake", .threads = options->workers, .capacity = options->max_jobs};
    bakes->pool = thread_pool_create(loop, &pool, fault);
    return bakes->pool != NULL;
}

void bake_scheduler_close(struct bake_scheduler *bakes) {
    thread_pool_destroy(bakes->pool);
    list_for_each (link, &bakes->spare_jobs)
        free(container_of(link, struct bake_job, link));
    chunk_cache_finish(&bakes->cache);
    buffer_pool_close(&bakes->buffers);
    stamps_destroy(bakes->stamps);
}
