#include "engine/frame/view_chunks.h"

enum { OVERDUE_WAIT_MS = 50 };

static struct chunk_key key_at(const struct view_chunks *chunks, size_t index) {
    struct box range = chunks->range;
    int64_t w = range.x1 - range.x0;
    return (struct chunk_key){range.x0 + (int64_t)index % w, range.y0 + (int64_t)index / w,
                              chunks->view->viewport.level};
}

bool view_chunks_hash(struct view_chunks *chunks) {
    struct stamps *stamps = chunks->bakes->stamps;
    size_t count = chunk_range_count(chunks->range);
    for (size_t left = hashes_at_once(chunks); chunks->hashed + left < count; chunks->hashed++) {
        struct chunk_key key = key_at(chunks, chunks->hashed);
        if (stamps_are_current(stamps, &chunks->source, key))
            continue;
        if (!left--)
            return false;
        stamps_find(stamps, &chunks->source, key);
    }
    return true;
}

bool reserve_pixels(struct task *task, const struct bake_scheduler *bakes, size_t bytes) {
    struct task_group *group = task->group;
    size_t total = task->reserved_bytes + bytes, limit = bakes->buffers.limit;
    bool has_others = group->reserved_bytes > task->reserved_bytes;
    if (total > limit)
        return FAIL(&task->fault, ISOBAKE_TOO_LARGE,
                    "the reply needs %zu MiB, and the limit is %zu MiB", total >> 20, limit >> 20);
    if (bytes && has_others && group->reserved_bytes + bytes > MAX_UNREAD_BYTES)
        return FAIL(&task->fault, ISOBAKE_BUSY,
                    "this client's unread replies would pass their limit of %d MiB",
                    MAX_UNREAD_BYTES >> 20);
    group->reserved_bytes += bytes;
    task->reserved_bytes = total;
    return true;
}

/* Whether the picture has holes, and a baked stand-in fills each of them. */
static bool stand_ins_fill_the_holes(const struct view_chunks *chunks) {
    bool has_holes = false;
    for (size_t i = 0; i < chunks->count; i++) {
        const struct view_chunk *chunk = &chunks->items[i];
        if (!chunk->cached || chunk->cached->pixels || chunk->has_fallback)
            continue;
        if (!chunk->stand_in || !chunk->stand_in->pixels)
            return false;
        has_holes = true;
    }
    return has_holes;
}

static bool wait_is_over(const struct view_chunks *chunks) {
    return !chunks->missing || chunks->bake_failed ||
           (chunks->stand_ins == STAND_INS_AT_ONCE && stand_ins_fill_the_holes(chunks));
}

static void on_stand_in_settled(struct waiter *waiter, const struct fault *fault) {
    struct view_chunks *chunks = container_of(waiter, struct view_chunk, stand_in_waiter)->owner;
    (void)fault;
    if (wait_is_over(chunks))
        task_wake_all(&chunks->wait_queue);
}

static void on_chunk_settled(struct waiter *waiter, const struct fault *fault) {
    const struct view_chunk *chunk = container_of(waiter, struct view_chunk, waiter);
    struct view_chunks *chunks = chunk->owner;
    if (fault) {
        chunks->task->fault = *fault;
        chunks->bake_failed = true;
    }
    chunks->missing--;
    if (wait_is_over(chunks) || chunk->is_overdue)
        task_wake_all(&chunks->wait_queue);
}

bool view_chunks_hold(struct view_chunks *chunks) {
    struct task *task = chunks->task;
    struct bake_scheduler *bakes = chunks->bakes;
    size_t count = chunk_range_count(chunks->range), needed = 0, unordered = 0;
    list_init(&chunks->wait_queue);
    chunks->items = task_new_array(task, count, sizeof *chunks->items);
    if (!chunks->items)
        return false;

    while (chunks->count < count) {
        struct chunk_key key = key_at(chunks, chunks->count);
        struct view_chunk *chunk = &chunks->items[chunks->count++];
        *chunk = (struct view_chunk){.key = key,
                                     .stamp = stamps_find(bakes->stamps, &chunks->source, key),
                                     .waiter.settled = on_chunk_settled,
                                     .stand_in_waiter.settled = on_stand_in_settled,
                                     .owner = chunks};
        list_init(&chunk->waiter.link);
        list_init(&chunk->stand_in_waiter.link);
        if (!chunk->stamp.value || stamp_set_has(&chunks->have, chunk->stamp.value))
            continue;
        chunk->cached =
            chunk_cache_hold(&bakes->cache, chunk->stamp.value, chunks->encoding, HOLD_REQUIRED);
        if (!chunk->cached)
            return fail_no_memory(&task->fault);
        needed++;
        unordered += !chunk->cached->pixels && !chunk->cached->job;
    }
    return reserve_pixels(task, bakes, needed * CHUNK_BYTES) &&
           check_room_for_view(bakes, unordered * CHUNK_BYTES, &task->fault);
}

bool view_chunks_order(struct view_chunks *chunks) {
    struct bake_counters *counters = &chunks->bakes->counters;
    for (size_t i = 0; i < chunks->count; i++) {
        struct view_chunk *chunk = &chunks->items[i];
        if (!chunk->cached)
            continue;
        if (chunk->cached->pixels) {
            counters->hits++;
            continue;
        }
        struct bake_order order = {.source = &chunks->source,
                                   .key = chunk->key,
                                   .stamp = chunk->stamp,
                                   .priority = PRIORITY_NOW,
                                   .sequence = (unsigned)chunks->missing,
                                   .lender = chunks->lender};
        if (!order_required_chunk(chunks->bakes, chunk->cached, &order, &chunks->task->fault))
            return false;
        list_append(&chunk->cached->waiters, &chunk->waiter.link);
        chunks->missing++;
        counters->misses++;
    }
    return true;
}

static void stop_listening(struct view_chunks *chunks) {
    for (size_t i = 0; i < chunks->count; i++) {
        list_remove(&chunks->items[i].waiter.link);
        list_remove(&chunks->items[i].stand_in_waiter.link);
    }
}

static bool lacks_overdue_chunk(const struct view_chunks *chunks) {
    for (size_t i = 0; i < chunks->count; i++)
        if (chunks->items[i].is_overdue && !chunks->items[i].cached->pixels)
            return true;
    return false;
}

bool view_chunks_await(struct view_chunks *chunks, uint64_t deadline_ms) {
    struct task *task = chunks->task;
    if (deadline_ms != NO_DEADLINE && lacks_overdue_chunk(chunks))
        deadline_ms += OVERDUE_WAIT_MS;
    if (!wait_is_over(chunks) && uv_now(task->group->runner->loop) < deadline_ms)
        return task_wait(task, &chunks->wait_queue, deadline_ms);
    stop_listening(chunks);
    for (size_t i = 0; i < chunks->count; i++) {
        struct view_chunk *chunk = &chunks->items[i];
        chunk->was_missing = chunk->cached && !chunk->cached->pixels;
        chunk->stand_in_was_missing = chunk->stand_in && !chunk->stand_in->pixels;
    }
    return !chunks->bake_failed;
}

static void release(const struct view_chunks *chunks, struct chunk_key key,
                    struct cached_chunk *cached, struct pending_chunks *pending) {
    struct pending_chunk kept = {cached, chunks->view->map_id, key};
    if (cached && !(pending && pending_chunks_add(pending, chunks->bakes, kept)))
        bake_scheduler_release(chunks->bakes, cached, HOLD_REQUIRED);
}

struct chunk_picture view_chunk_picture(const struct view_chunks *chunks,
                                        const struct view_chunk *chunk, uint64_t serial) {
    struct cached_chunk *stand_in = view_chunk_stand_in(chunk);
    struct cached_chunk *cached = stand_in ? stand_in : chunk->cached;
    struct chunk_picture picture = {.stamp = stand_in ? stand_in->stamp : chunk->stamp.value,
                                    .pending = cached && !cached->pixels,
                                    .is_stand_in = stand_in != NULL};
    if (cached && cached->pixels && cached->last_frame != serial &&
        !stamp_set_has(&chunks->have, picture.stamp)) {
        cached->last_frame = serial;
        picture.pixels = cached->pixels;
    }
    return picture;
}

void view_chunks_release(struct view_chunks *chunks, struct pending_chunks *pending) {
    stop_listening(chunks);
    for (size_t i = 0; i < chunks->count; i++) {
        const struct view_chunk *chunk = &chunks->items[i];
        struct pending_chunks *keeper = chunk->was_missing ? pending : NULL;
        release(chunks, chunk->key, chunk->stand_in, chunk->stand_in_was_missing ? keeper : NULL);
        release(chunks, chunk->key, chunk->cached, keeper);
    }
}
