#include "engine/frame/view_chunks.h"

#include "base/array.h"
#include "daemon/rpc/call.h"

#include <stdlib.h>

enum {
    SURVEYS_AT_ONCE = 128, /* at full size, where they take about a millisecond */
    LARGE_VIEW_BYTES = 64 << 20,
};

bool encoding_from_request(const wire_value *request, struct encoding *encoding,
                           struct fault *fault) {
    const wire_value *format = wire_find(request, "format");
    struct text name;
    int64_t quality = 0;
    *encoding = (struct encoding){FORMAT_RGBA, 0};
    if (!format)
        return true;
    if (!wire_as_text(format, "format", &name, fault))
        return false;
    if (!pixel_format_from_name(name, &encoding->format))
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "format is '%.*s', not rgba, lz4, png or jpeg",
                    TEXT_ARG(name));
    if (encoding->format == FORMAT_JPEG &&
        !wire_optional_int(request, "quality", 1, 100, &quality, fault))
        return false;
    encoding->quality = (int)quality;
    return true;
}

bool gather_open(struct call *call) {
    struct gather *gather = &call->gather;
    struct map_entry *entry = call_map(call);
    if (!entry || !view_from_request(call->request, entry, &gather->view, &call->fault) ||
        !encoding_from_request(call->request, &gather->encoding, &call->fault) ||
        !shm_read_request(call, &gather->shares_memory))
        return false;
    map_ref(gather->view.map);
    gather->open = true;
    gather->have.size = gather->count = gather->missing = gather->shared_bytes = 0;
    if (!cast_open(call, entry))
        return false;
    gather->source = stamp_source_of(gather->view.map, &gather->view.params, &entry->history);
    return true;
}

bool gather_survey(struct call *call, struct box range) {
    struct gather *gather = &call->gather;
    struct stamps *stamps = call->service->bakes.stamps;
    int64_t w = range.x1 - range.x0, count = w * (range.y1 - range.y0);
    int level = gather->view.viewport.level;
    int64_t left = SURVEYS_AT_ONCE / (1 + (1 << level) / 4); /* a coarser chunk cuts more blocks */
    for (int64_t i = (int64_t)gather->surveyed; count - i > left; i++) {
        struct chunk_key key = {range.x0 + i % w, range.y0 + i / w, level};
        if (stamps_are_current(stamps, &gather->source, key))
            continue;
        if (!left--) {
            gather->surveyed = (size_t)i;
            return false;
        }
        stamps_find(stamps, &gather->source, key);
    }
    return true;
}

bool gather_later(struct call *call, bool (*first_step)(struct call *call)) {
    gather_release(call, false);
    return call_yield(call, first_step);
}

/* Chunks that wait for clients who may never ask again are the first thing to go. */
static void forget_awaited(struct service *service) {
    list_for_each (link, &service->clients)
        screen_forget_awaited(&container_of(link, struct client, link)->screen, &service->bakes);
}

/* Large views leave a quarter of the room, so that they never crowd out ordinary ones. */
static bool would_crowd(const struct service *service, size_t bytes) {
    const struct buffer_pool *buffers = &service->bakes.buffers;
    return bytes > LARGE_VIEW_BYTES && buffers->used_bytes > service->options.cache_bytes &&
           buffers->used_bytes + bytes > buffers->limit - service->options.max_reply_bytes / 4;
}

bool gather_check_room(struct call *call, size_t bytes) {
    struct service *service = call->service;
    if (!would_crowd(service, bytes))
        return true;
    forget_awaited(service);
    return !would_crowd(service, bytes) ||
           FAIL(&call->fault, ISOBAKE_BUSY, "replies in progress are near their limit of %zu MiB",
                service->options.max_reply_bytes >> 20);
}

struct blob *gather_take_buffer(struct call *call, size_t bytes) {
    struct bake_scheduler *bakes = &call->service->bakes;
    struct blob *buffer = buffer_pool_take(&bakes->buffers, bytes, &call->fault);
    if (buffer || call->fault.status != ISOBAKE_BUSY)
        return buffer;
    forget_awaited(call->service);
    chunk_cache_make_room(&bakes->cache, bytes + CHUNK_BYTES, HOLD_REQUIRED);
    return buffer_pool_take(&bakes->buffers, bytes, &call->fault);
}

static bool report_fault(struct call *call) {
    (void)call;
    return false;
}

static void stop_waiting(struct call *call, bool (*step)(struct call *)) {
    struct service *service = call->service;
    list_remove(&call->link);
    if (list_is_empty(&service->waiting_calls))
        uv_timer_stop(&service->deadline);
    call_resume(call, step);
}

static void chunk_settled(struct waiter *waiter, const struct fault *fault) {
    struct call *call = container_of(waiter, struct slot, waiter)->call;
    if (fault) {
        call->fault = *fault;
        stop_waiting(call, report_fault);
    } else if (--call->gather.missing == 0) {
        stop_waiting(call, call->gather.then);
    }
}

/* Holds all that is needed before anything is ordered, so that no order evicts any of it. */
static bool fill_slots(struct call *call, struct encoding encoding) {
    struct gather *gather = &call->gather;
    struct bake_scheduler *bakes = &call->service->bakes;
    struct box range = gather->range;
    size_t needed = 0, unmade = 0;
    if (!ARRAY_RESERVE(gather->slots, gather->capacity,
                       (size_t)((range.x1 - range.x0) * (range.y1 - range.y0))))
        return fail_no_memory(&call->fault);
    for (int64_t cy = range.y0; cy < range.y1; cy++) {
        for (int64_t cx = range.x0; cx < range.x1; cx++) {
            struct slot *slot = &gather->slots[gather->count++];
            struct chunk_key key = {cx, cy, gather->view.viewport.level};
            *slot = (struct slot){.key = key,
                                  .stamp = stamps_find(bakes->stamps, &gather->source, key),
                                  .waiter.settled = chunk_settled,
                                  .call = call};
            list_init(&slot->waiter.link);
            if (!slot->stamp.value || stamp_set_has(&gather->have, slot->stamp.value))
                continue;
            slot->picture =
                chunk_cache_hold(&bakes->cache, slot->stamp.value, encoding, HOLD_REQUIRED);
            if (!slot->picture)
                return fail_no_memory(&call->fault);
            needed++;
            unmade += !slot->picture->pixels && !slot->picture->batch;
        }
    }
    return call_reserve(call, needed * CHUNK_BYTES) &&
           gather_check_room(call, unmade * CHUNK_BYTES);
}

static bool order_under_pressure(struct call *call, struct slot *slot,
                                 const struct bake_order *order) {
    struct service *service = call->service;
    if (bake_scheduler_order(&service->bakes, slot->picture, order, &call->fault))
        return true;
    if (call->fault.status != ISOBAKE_BUSY)
        return false;
    forget_awaited(service);
    return bake_scheduler_order(&service->bakes, slot->picture, order, &call->fault);
}

static bool order_missing(struct call *call) {
    struct gather *gather = &call->gather;
    struct counters *counters = &call->service->counters;
    for (size_t i = 0; i < gather->count; i++) {
        struct slot *slot = &gather->slots[i];
        if (!slot->picture)
            continue;
        if (slot->picture->pixels) {
            counters->hits++;
            continue;
        }
        struct bake_order order = {gather->view.map, &gather->view.params,
                                   slot->key,        slot->stamp,
                                   PRIORITY_NOW,     (unsigned)gather->missing};
        if (!order_under_pressure(call, slot, &order))
            return false;
        list_append(&slot->picture->waiters, &slot->waiter.link);
        gather->missing++;
        counters->misses++;
    }
    return true;
}

bool gather_order(struct call *call, struct box range, struct encoding encoding) {
    struct gather *gather = &call->gather;
    struct screen *screen = &call->client->screen;
    struct bake_scheduler *bakes = &call->service->bakes;
    if (!call_is_wanted(call))
        return false;
    gather->range = range;
    if (!fill_slots(call, encoding))
        return false;
    screen_show(screen, bakes, gather, encoding, uv_now(call->service->loop));
    if (!order_missing(call))
        return false;
    screen_prefetch(screen, bakes, gather);
    return true;
}

static void deadline_passed(uv_timer_t *timer);

static void watch_deadline(struct service *service, uint64_t deadline_ms) {
    uint64_t now = uv_now(service->loop), delay = deadline_ms > now ? deadline_ms - now : 0;
    if (deadline_ms != GATHER_NO_DEADLINE && (!uv_is_active((uv_handle_t *)&service->deadline) ||
                                              delay < uv_timer_get_due_in(&service->deadline)))
        uv_timer_start(&service->deadline, deadline_passed, delay, 0);
}

static void deadline_passed(uv_timer_t *timer) {
    struct service *service = container_of(timer, struct service, deadline);
    list_for_each (link, &service->waiting_calls) {
        struct call *call = container_of(link, struct call, link);
        if (call->gather.deadline_ms <= uv_now(service->loop))
            stop_waiting(call, call->gather.then);
        else
            watch_deadline(service, call->gather.deadline_ms);
    }
}

bool gather_wait(struct call *call, uint64_t wait_ms, bool (*then)(struct call *call)) {
    struct gather *gather = &call->gather;
    struct service *service = call->service;
    if (!gather->missing || !wait_ms)
        return then(call);
    gather->then = then;
    gather->deadline_ms = wait_ms == GATHER_NO_DEADLINE ? wait_ms : uv_now(service->loop) + wait_ms;
    call->suspended = true;
    list_append(&service->waiting_calls, &call->link);
    watch_deadline(service, gather->deadline_ms);
    return true;
}

void gather_stop_listening(struct gather *gather) {
    for (size_t i = 0; i < gather->count; i++)
        list_remove(&gather->slots[i].waiter.link);
}

void gather_abandon(struct client *client) {
    list_for_each (link, &client->service->waiting_calls) {
        struct call *call = container_of(link, struct call, link);
        if (call->client != client)
            continue;
        stop_waiting(call, call_is_wanted);
    }
}

void gather_release(struct call *call, bool answered) {
    struct gather *gather = &call->gather;
    struct finished_frame *frame = &gather->frame;
    if (!gather->open)
        return;
    for (size_t i = 0; i < gather->count; i++) {
        struct slot *slot = &gather->slots[i];
        list_remove(&slot->waiter.link);
        if (slot->picture && !(answered && !slot->picture->pixels &&
                               screen_await(&call->client->screen, slot->picture)))
            bake_scheduler_release(&call->service->bakes, slot->picture, HOLD_REQUIRED);
    }
    if (gather->shares_memory)
        shm_settle(call->client->shm, call, answered);
    blob_unref(frame->canvas);
    blob_unref(frame->fresh_chunks);
    free(frame->encoded);
    frame->canvas = frame->fresh_chunks = NULL;
    frame->encoded = NULL;
    cast_release(call);
    map_unref(gather->view.map);
    gather->open = false;
}

void gather_finish(struct gather *gather) {
    cast_finish(&gather->cast);
    stamp_set_finish(&gather->have);
    free(gather->slots);
    free(gather->frame.chunks);
}
