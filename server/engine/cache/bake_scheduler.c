#include "engine/cache/bake_scheduler.h"

#include <stdlib.h>
#include <string.h>

/* The making of one picture. The worker reads and writes only this, never the cache. */
struct batch {
    struct job job;
    struct bakery *bakery;
    struct picture *picture;
    struct list link;
    bool ahead;

    struct map *map;
    struct outlook outlook;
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
    struct batch *batch = container_of(job, struct batch, job);
    struct blob *home = batch->target ? batch->target : batch->source;
    uint32_t *pixels = home ? (uint32_t *)home->bytes : worker->pixels;
    batch->succeeded = true;
    if (batch->paints) {
        uint64_t start = uv_hrtime();
        if (batch->source)
            memcpy(pixels, batch->source->bytes, CHUNK_BYTES);
        batch->succeeded =
            bake_chunk(worker->baker, batch->map, &batch->outlook, batch->key,
                       batch->patches ? &batch->changed : NULL, pixels, &batch->fault);
        batch->paint_ns = uv_hrtime() - start;
    }
    if (batch->succeeded && !batch->target)
        batch->succeeded = encode_image(&(struct image){pixels, CHUNK_SIZE, CHUNK_SIZE, CHUNK_SIZE},
                                        batch->encoding.format, batch->encoding.quality,
                                        &batch->encoded, &batch->encoded_size, &batch->fault);
}

static void retire(struct batch *batch) {
    map_unref(batch->map);
    blob_unref(batch->source);
    blob_unref(batch->target);
    list_append(&batch->bakery->spare_batches, &batch->link);
}

static void count(struct bakery_counters *counters, const struct batch *batch) {
    counters->encodes += !batch->target;
    if (!batch->paints)
        return;
    counters->bakes++;
    counters->patches += batch->patches;
    counters->prefetches += batch->ahead;
    histogram_add(&counters->bake_time, batch->paint_ns);
}

static void finish_batch(struct job *job) {
    struct batch *batch = container_of(job, struct batch, job);
    struct bakery *bakery = batch->bakery;
    struct blob *pixels = NULL;
    if (batch->succeeded) {
        count(&bakery->counters, batch);
        pixels = batch->target ? blob_ref(batch->target)
                               : buffers_adopt(&bakery->buffers, batch->encoded,
                                               batch->encoded_size, &batch->fault);
    }
    /* A waiter may release the picture, or take other waiters off the list. */
    struct list waiters;
    list_init(&waiters);
    list_take_all(&waiters, &batch->picture->waiters);
    cache_fill(&bakery->cache, batch->picture, pixels);
    while (!list_is_empty(&waiters)) {
        struct waiter *waiter = container_of(waiters.next, struct waiter, link);
        list_remove(&waiter->link);
        waiter->settled(waiter, pixels ? NULL : &batch->fault);
    }
    retire(batch);
}

static struct batch *new_batch(struct bakery *bakery, struct picture *picture,
                               const struct order *order) {
    struct batch *batch;
    if (list_is_empty(&bakery->spare_batches)) {
        batch = malloc(sizeof *batch);
    } else {
        batch = container_of(bakery->spare_batches.previous, struct batch, link);
        list_remove(&batch->link);
    }
    if (batch)
        *batch = (struct batch){.job = {.run = run_batch, .done = finish_batch},
                                .bakery = bakery,
                                .picture = picture,
                                .ahead = order->priority != PRIORITY_NOW,
                                .map = map_ref(order->map),
                                .outlook = *order->outlook,
                                .key = order->key,
                                .encoding = picture->encoding,
                                .paints = true,
                                .changed = order->stamp.changed};
    return batch;
}

/* Finds pixels that save work: the raw picture to encode, or the one from before an edit. */
static void find_source(struct batch *batch, const struct stamp *stamp) {
    struct cache *cache = &batch->bakery->cache;
    bool encodes = batch->encoding.format != FORMAT_RGBA;
    struct picture *known = cache_find(cache, encodes ? stamp->value : stamp->earlier, raw);
    if (!known || !known->pixels)
        return;
    if (encodes) {
        batch->source = blob_ref(known->pixels);
        batch->paints = false;
        return;
    }
    batch->target = cache_take(cache, known);
    /* At full size, copying a picture that is in use is no faster than baking. */
    if (!batch->target && batch->key.level > 0)
        batch->source = blob_ref(known->pixels);
    batch->patches = batch->target || batch->source;
}

static bool start_batch(struct batch *batch, const struct order *order, struct fault *fault) {
    struct bakery *bakery = batch->bakery;
    find_source(batch, &order->stamp);
    if (!cache_make_room(&bakery->cache, CHUNK_BYTES, batch->ahead ? HOLD_WATCH : HOLD_NEED) &&
        batch->ahead)
        return FAIL(fault, ISOBAKE_BUSY, "the cache is full of what is on screen");
    if (!batch->target && batch->encoding.format == FORMAT_RGBA) {
        batch->target = buffers_take(&bakery->buffers, CHUNK_BYTES, fault);
        if (!batch->target)
            return false;
    }
    if (!pool_submit(bakery->pool, &batch->job, order->priority, order->place))
        return FAIL(fault, ISOBAKE_BUSY, "the queue of chunks to bake is full");
    cache_reserve(&bakery->cache, batch->picture, batch, CHUNK_BYTES);
    return true;
}

bool bakery_order(struct bakery *bakery, struct picture *picture, const struct order *order,
                  struct fault *fault) {
    if (picture->pixels)
        return true;
    if (picture->batch) {
        bakery->counters.merged++;
        pool_promote(bakery->pool, &picture->batch->job, order->priority, order->place);
        return true;
    }
    struct batch *batch = new_batch(bakery, picture, order);
    if (!batch)
        return fail_no_memory(fault);
    if (start_batch(batch, order, fault))
        return true;
    retire(batch);
    return false;
}

void bakery_release(struct bakery *bakery, struct picture *picture, enum hold hold) {
    struct batch *batch = picture->batch;
    if (batch && picture->holds[HOLD_WATCH] + picture->holds[HOLD_NEED] == 1 &&
        pool_cancel(bakery->pool, &batch->job)) {
        bakery->counters.dropped++;
        cache_fill(&bakery->cache, picture, NULL);
        retire(batch);
    }
    cache_release(&bakery->cache, picture, hold);
}

bool bakery_init(struct bakery *bakery, uv_loop_t *loop, const struct bakery_options *options,
                 struct fault *fault) {
    *bakery = (struct bakery){.stamps = stamps_create()};
    list_init(&bakery->spare_batches);
    buffers_init(&bakery->buffers, loop, options->cache_bytes + options->reply_bytes);
    if (!cache_init(&bakery->cache, options->cache_bytes) || !bakery->stamps)
        return fail_no_memory(fault);
    struct pool_options pool = {
        .name = "isobake-bake", .threads = options->workers, .capacity = options->max_jobs};
    bakery->pool = pool_create(loop, &pool, fault);
    return bakery->pool != NULL;
}

void bakery_close(struct bakery *bakery) {
    pool_destroy(bakery->pool);
    list_for_each (link, &bakery->spare_batches)
        free(container_of(link, struct batch, link));
    cache_finish(&bakery->cache);
    buffers_close(&bakery->buffers);
    stamps_destroy(bakery->stamps);
}
