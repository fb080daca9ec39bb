#include "engine/cache/bake_scheduler.h"

#include "engine/cache/bake_work.h"

#include <stdlib.h>

/* The job that bakes, patches or encodes one chunk. */
struct bake_job {
    struct job job;
    struct bake_work work;
    struct bake_scheduler *bakes;
    struct cached_chunk *chunk;
    struct list link;
    enum priority priority;
    unsigned sequence;
    bool ahead, paints, patches;

    /* The picture to encode or patch, held until the job goes to the workers. Otherwise null. */
    struct cached_chunk *input;
    bool input_is_shared;
    struct waiter waiter;
};

static const struct encoding raw = {FORMAT_RGBA, 0};

static bool encodes(const struct bake_job *job) {
    return job->work.encoding.format != FORMAT_RGBA;
}

static void run_job(struct job *queued, struct worker *worker) {
    queued->has_more = bake_work_run(&container_of(queued, struct bake_job, job)->work, worker);
}

static void release_input(struct bake_job *job) {
    struct cached_chunk *input = job->input;
    job->input = NULL;
    list_remove(&job->waiter.link);
    if (input)
        bake_scheduler_release(job->bakes, input, HOLD_REQUIRED);
}

static void retire(struct bake_job *job) {
    release_input(job);
    map_unref(job->work.map);
    blob_unref(job->work.source);
    blob_unref(job->work.target);
    job->bakes->jobs--;
    list_append(&job->bakes->spare_jobs, &job->link);
}

static void count(struct bake_counters *counters, const struct bake_job *job) {
    counters->slices += job->work.slices;
    counters->encodes += encodes(job);
    counters->previews += job->work.is_preview;
    if (!job->paints || job->work.is_preview)
        return;
    counters->bakes++;
    counters->patches += job->patches;
    counters->prefetches += job->ahead;
    histogram_add(&counters->bake_time, job->work.paint_ns);
}

static void finish_job(struct job *queued) {
    struct bake_job *job = container_of(queued, struct bake_job, job);
    struct bake_scheduler *bakes = job->bakes;
    struct bake_work *work = &job->work;
    struct fault fault = work->fault;
    struct blob *pixels = NULL;
    if (work->succeeded) {
        count(&bakes->counters, job);
        pixels = work->target ? blob_ref(work->target)
                              : buffer_pool_adopt(&bakes->buffers, work->encoded,
                                                  work->encoded_size, &fault);
    }
    /* A waiter may release the picture, paint over it, or take other waiters off the list. */
    struct list waiters;
    list_init(&waiters);
    list_take_all(&waiters, &job->chunk->waiters);
    chunk_cache_fill(&bakes->cache, job->chunk, pixels);
    retire(job);
    while (!list_is_empty(&waiters)) {
        struct waiter *waiter = container_of(waiters.next, struct waiter, link);
        list_remove(&waiter->link);
        waiter->settled(waiter, pixels ? NULL : &fault);
    }
}

/* Takes over or borrows the input's pixels. Without them, the whole chunk is painted. */
static void use_input(struct bake_job *job) {
    struct bake_work *work = &job->work;
    struct blob *pixels = job->input ? job->input->pixels : NULL;
    if (pixels && !encodes(job) && !job->input_is_shared)
        work->target = chunk_cache_take(&job->bakes->cache, job->input);
    /* At full size, copying a picture that is in use is no faster than baking. */
    if (pixels && !work->target && (encodes(job) || work->dirty.key.level > 0))
        work->source = blob_ref(pixels);
    release_input(job);

    bool is_used = work->target || work->source;
    job->patches = is_used && !encodes(job);
    job->paints = !is_used || job->patches;
    work->is_preview &= job->paints;
    if (!is_used)
        dirty_cells_mark(&work->dirty, chunk_box(work->dirty.key));
}

static bool make_room(struct bake_job *job, struct fault *fault) {
    return chunk_cache_make_room(&job->bakes->cache, CHUNK_BYTES,
                                 job->ahead ? HOLD_VISIBLE : HOLD_REQUIRED) ||
           !job->ahead || FAIL(fault, ISOBAKE_BUSY, "the cache is full of what is on screen");
}

static bool submit(struct bake_job *job, struct fault *fault) {
    struct bake_scheduler *bakes = job->bakes;
    if (!job->work.target && !encodes(job)) {
        job->work.target = buffer_pool_take(&bakes->buffers, CHUNK_BYTES, fault);
        if (!job->work.target)
            return false;
    }
    return thread_pool_submit(bakes->pool, &job->job, job->priority, job->sequence) ||
           FAIL(fault, ISOBAKE_BUSY, "the queue of chunks to bake is full");
}

static void on_input_settled(struct waiter *waiter, const struct fault *fault) {
    struct bake_job *job = container_of(waiter, struct bake_job, waiter);
    (void)fault;
    use_input(job);
    if (!submit(job, &job->work.fault))
        finish_job(&job->job);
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
    if (!job)
        return NULL;
    *job = (struct bake_job){.job = {.run = run_job, .done = finish_job},
                             .work = {.map = map_ref((struct map *)order->source->map),
                                      .params = *order->source->params,
                                      .encoding = chunk->encoding,
                                      .is_preview = order->is_preview,
                                      .dirty.key = order->key},
                             .bakes = bakes,
                             .chunk = chunk,
                             .priority = order->priority,
                             .sequence = order->sequence,
                             .ahead = order->priority != PRIORITY_NOW,
                             .waiter.settled = on_input_settled};
    list_init(&job->waiter.link);
    bakes->jobs++;
    return job;
}

static void promote(struct bake_job *job, const struct bake_order *order) {
    if (order->priority < job->priority) {
        job->priority = order->priority;
        job->sequence = order->sequence;
    }
    if (!job->input)
        thread_pool_promote(job->bakes->pool, &job->job, order->priority, order->sequence);
    else if (job->input->job)
        promote(job->input->job, order);
}

/* A picture whose own job waits for an input is refused, or each edit would lengthen the chain of
 * waiting jobs. */
static bool can_be_patched(uint64_t stamp, void *cache) {
    const struct cached_chunk *chunk = chunk_cache_find(cache, stamp, raw);
    return chunk && (chunk->pixels || (chunk->job && !chunk->job->input));
}

static void hold_base(struct bake_job *job, const struct bake_order *order) {
    struct chunk_cache *cache = &job->bakes->cache;
    struct patch_base base;
    if (!stamps_find_base(job->bakes->stamps, order->source, order->key, can_be_patched, cache,
                          &base))
        return;
    job->input = chunk_cache_hold(cache, base.stamp, raw, HOLD_REQUIRED);
    job->input_is_shared = base.is_shared;
    job->work.dirty = base.dirty;
    if (job->input->job)
        promote(job->input->job, order);
}

/* The raw picture is kept for patching, unless it is quick to bake and has never been edited. */
static bool hold_raw_picture(struct bake_job *job, const struct bake_order *order,
                             struct fault *fault) {
    struct chunk_cache *cache = &job->bakes->cache;
    const struct cached_chunk *known = chunk_cache_find(cache, job->chunk->stamp, raw);
    bool is_kept = !order->is_preview && (order->key.level > 0 || order->stamp.is_edited);
    if (!is_kept && !(known && known->pixels))
        return true;
    job->input = chunk_cache_hold(cache, job->chunk->stamp, raw, HOLD_REQUIRED);
    return job->input ? bake_scheduler_order(job->bakes, job->input, order, fault)
                      : fail_no_memory(fault);
}

/* A chunk that is baked into a client's shared memory leaves the cache with that client, so only
 * chunks that are quick to bake again go there. */
static bool submit_order(struct bake_job *job, const struct bake_order *order,
                         struct fault *fault) {
    if (order->lender && order->key.level == 0 && !job->work.target && !encodes(job))
        job->work.target = chunk_cache_borrow(&job->bakes->cache, order->lender);
    return submit(job, fault);
}

static bool start_job(struct bake_job *job, const struct bake_order *order, struct fault *fault) {
    if (encodes(job) && !hold_raw_picture(job, order, fault))
        return false;
    if (!encodes(job) && !order->is_preview)
        hold_base(job, order);

    if (job->input && job->input->job)
        list_append(&job->input->waiters, &job->waiter.link);
    else
        use_input(job);
    if (!make_room(job, fault) || (!job->input && !submit_order(job, order, fault)))
        return false;
    chunk_cache_reserve(&job->bakes->cache, job->chunk, job, CHUNK_BYTES);
    return true;
}

bool bake_scheduler_order(struct bake_scheduler *bakes, struct cached_chunk *chunk,
                          const struct bake_order *order, struct fault *fault) {
    if (chunk->pixels)
        return true;
    if (chunk->job) {
        bakes->counters.merged++;
        promote(chunk->job, order);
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

bool bake_scheduler_is_slow(const struct cached_chunk *chunk) {
    const struct bake_job *job = chunk->job;
    return job && (job->input ? bake_scheduler_is_slow(job->input) : job->paints && !job->patches);
}

void bake_scheduler_release(struct bake_scheduler *bakes, struct cached_chunk *chunk,
                            enum hold hold) {
    struct bake_job *job = chunk->job;
    if (job && chunk->holds[HOLD_VISIBLE] + chunk->holds[HOLD_REQUIRED] == 1 &&
        (job->input || thread_pool_cancel(bakes->pool, &job->job))) {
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
