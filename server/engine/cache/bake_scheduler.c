#include "engine/cache/bake_scheduler.h"

#include <stdlib.h>
#include <string.h>

/* The making of one picture. The worker reads and writes only this, never the cache. */
struct bake_job {
    struct job job;
    struct bake_scheduler *bakes;
    struct cached_chunk *picture;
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

static void run_batch(struct job *job, struct worker *worker) {
    struct bake_job *batch = container_of(job, struct bake_job, job);
    struct blob *home = batch->target ? batch->target : batch->source;
    uint32_t *pixels = home ? (uint32_t *)home->bytes : worker->pixels;
    batch->succeeded = true;
    if (batch->paints) {
        uint64_t start = uv_hrtime();
        if (batch->source)
            memcpy(pixels, batch->source->bytes, CHUNK_BYTES);
        batch->succeeded =
            bake_chunk(worker->baker, batch->map, &batch->params, batch->key,
                       batch->patches ? &batch->changed : NULL, pixels, &batch->fault);
        batch->paint_ns = uv_hrtime() - start;
    }
    if (batch->succeeded && !batch->target)
        batch->succeeded = encode_image(&(struct image){pixels, CHUNK_SIZE, CHUNK_SIZE, CHUNK_SIZE},
                                        batch->encoding.format, batch->encoding.quality,
                                        &batch->encoded, &batch->encoded_size, &batch->fault);
}

static void retire(struct bake_job *batch) {
    map_unref(batch->map);
    blob_unref(batch->source);
    blob_unref(batch->target);
    list_append(&batch->bakes->spare_batches, &batch->link);
}

static void count(struct bake_counters *counters, const struct bake_job *batch) {
    counters->encodes += !batch->target;
    if (!batch->paints)
        return;
    counters->bakes++;
    counters->patches += batch->patches;
    counters->prefetches += batch->ahead;
    histogram_add(&counters->bake_time, batch->paint_ns);
}

static void finish_batch(struct job *job) {
    struct bake_job *batch = container_of(job, struct bake_job, job);
    struct bake_scheduler *bakes = batch->bakes;
    struct blob *pixels = NULL;
    if (batch->succeeded) {
        count(&bakes->counters, batch);
        pixels = batch->target ? blob_ref(batch->target)
                               : buffer_pool_adopt(&bakes->buffers, batch->encoded,
                                                   batch->encoded_size, &batch->fault);
    }
    /* A waiter may release the picture, or take other waiters off the list. */
    struct list waiters;
    list_init(&waiters);
    list_take_all(&waiters, &batch->picture->waiters);
    chunk_cache_fill(&bakes->cache, batch->picture, pixels);
    while (!list_is_empty(&waiters)) {
        struct waiter *waiter = container_of(waiters.next, struct waiter, link);
        list_remove(&waiter->link);
        waiter->settled(waiter, pixels ? NULL : &batch->fault);
    }
    retire(batch);
}

static struct bake_job *new_batch(struct bake_scheduler *bakes, struct cached_chunk *picture,
                                  const struct bake_order *order) {
    struct bake_job *batch;
    if (list_is_empty(&bakes->spare_batches)) {
        batch = malloc(sizeof *batch);
    } else {
        batch = container_of(bakes->spare_batches.previous, struct bake_job, link);
        list_remove(&batch->link);
    }
    if (batch)
        *batch = (struct bake_job){.job = {.run = run_batch, .done = finish_batch},
                                   .bakes = bakes,
                                   .picture = picture,
                                   .ahead = order->priority != PRIORITY_NOW,
                                   .map = map_ref(order->map),
                                   .params = *order->params,
                                   .key = order->key,
                                   .encoding = picture->encoding,
                                   .paints = true,
                                   .changed = order->stamp.changed};
    return batch;
}

/* Finds pixels that save work: the raw picture to encode, or the one from before an edit. */
static void find_source(struct bake_job *batch, const struct stamp *stamp) {
    struct chunk_cache *cache = &batch->bakes->cache;
    bool encodes = batch->encoding.format != FORMAT_RGBA;
    struct cached_chunk *known =
        chunk_cache_find(cache, encodes ? stamp->value : stamp->earlier, raw);
    if (!known || !known->pixels)
        return;
    if (encodes) {
        batch->source = blob_ref(known->pixels);
        batch->paints = false;
        return;
    }
    batch->target = chunk_cache_take(cache, known);
    /* At full size, copying a picture that is in use is no faster than baking. */
    if (!batch->target && batch->key.level > 0)
        batch->source = blob_ref(known->pixels);
    batch->patches = batch->target || batch->source;
}

static bool start_batch(struct bake_job *batch, const struct bake_order *order,
                        struct fault *fault) {
    struct bake_scheduler *bakes = batch->bakes;
    find_source(batch, &order->stamp);
    if (!chunk_cache_make_room(&bakes->cache, CHUNK_BYTES,
                               batch->ahead ? HOLD_VISIBLE : HOLD_REQUIRED) &&
        batch->ahead)
        return FAIL(fault, ISOBAKE_BUSY, "the cache is full of what is on screen");
    if (!batch->target && batch->encoding.format == FORMAT_RGBA) {
        batch->target = buffer_pool_take(&bakes->buffers, CHUNK_BYTES, fault);
        if (!batch->target)
            return false;
    }
    if (!thread_pool_submit(bakes->pool, &batch->job, order->priority, order->place))
        return FAIL(fault, ISOBAKE_BUSY, "the queue of chunks to bake is full");
    chunk_cache_reserve(&bakes->cache, batch->picture, batch, CHUNK_BYTES);
    return true;
}

bool bake_scheduler_order(struct bake_scheduler *bakes, struct cached_chunk *picture,
                          const struct bake_order *order, struct fault *fault) {
    if (picture->pixels)
        return true;
    if (picture->batch) {
        bakes->counters.merged++;
        thread_pool_promote(bakes->pool, &picture->batch->job, order->priority, order->place);
        return true;
    }
    struct bake_job *batch = new_batch(bakes, picture, order);
    if (!batch)
        return fail_no_memory(fault);
    if (start_batch(batch, order, fault))
        return true;
    retire(batch);
    return false;
}

void bake_scheduler_release(struct bake_scheduler *bakes, struct cached_chunk *picture,
                            enum hold hold) {
    struct bake_job *batch = picture->batch;
    if (batch && picture->holds[HOLD_VISIBLE] + picture->holds[HOLD_REQUIRED] == 1 &&
        thread_pool_cancel(bakes->pool, &batch->job)) {
        bakes->counters.dropped++;
        chunk_cache_fill(&bakes->cache, picture, NULL);
        retire(batch);
    }
    chunk_cache_release(&bakes->cache, picture, hold);
}

bool bake_scheduler_init(struct bake_scheduler *bakes, uv_loop_t *loop,
                         const struct bake_scheduler_options *options, struct fault *fault) {
    *bakes = (struct bake_scheduler){.stamps = stamps_create()};
    list_init(&bakes->spare_batches);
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
    list_for_each (link, &bakes->spare_batches)
        free(container_of(link, struct bake_job, link));
    chunk_cache_finish(&bakes->cache);
    buffer_pool_close(&bakes->buffers);
    stamps_destroy(bakes->stamps);
}
