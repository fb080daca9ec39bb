#include "engine/frame/prefetch.h"

#include "base/array.h"

#include <stdlib.h>

enum { MAX_AHEAD = 48 };

static void release_all(struct prefetch *prefetch, struct bake_scheduler *bakes) {
    for (size_t i = 0; i < prefetch->wanted.count; i++)
        bake_scheduler_release(bakes, prefetch->wanted.items[i].cached, HOLD_VISIBLE);
    prefetch->wanted.count = 0;
}

void prefetch_finish(struct prefetch *prefetch, struct bake_scheduler *bakes) {
    pending_chunks_release(&prefetch->pending, bakes);
    release_all(prefetch, bakes);
    free(prefetch->wanted.items);
    free(prefetch->spare.items);
    free(prefetch->pending.items);
    *prefetch = (struct prefetch){0};
}

static void want(struct wanted_chunks *wanted, const struct view_chunks *chunks,
                 struct chunk_key key, struct stamp stamp, enum priority priority) {
    if (!stamp.value || !ARRAY_RESERVE(wanted->items, wanted->capacity, wanted->count + 1))
        return;
    struct cached_chunk *cached =
        chunk_cache_hold(&chunks->bakes->cache, stamp.value, chunks->encoding, HOLD_VISIBLE);
    if (cached)
        wanted->items[wanted->count++] = (struct wanted_chunk){cached, key, stamp, priority};
}

/* Adds the chunks of `range` outside `covered` that the client lacks. */
static void want_ahead(struct wanted_chunks *wanted, const struct view_chunks *chunks,
                       struct box range, struct box covered, enum priority priority,
                       size_t *hashes_left) {
    for (int64_t cy = range.y0; cy < range.y1; cy++) {
        for (int64_t cx = range.x0; cx < range.x1; cx++) {
            if (box_contains(covered, cx, cy) || wanted->count >= chunks->count + MAX_AHEAD)
                continue;
            struct chunk_key key = {cx, cy, chunks->view->viewport.level};
            if (!stamps_are_current(chunks->bakes->stamps, &chunks->source, key)) {
                if (!*hashes_left)
                    continue; /* until a later frame */
                --*hashes_left;
            }
            struct stamp stamp = stamps_find(chunks->bakes->stamps, &chunks->source, key);
            if (!stamp_set_has(&chunks->have, stamp.value))
                want(wanted, chunks, key, stamp, priority);
        }
    }
}

void prefetch_follow(struct prefetch *prefetch, const struct view_chunks *chunks, uint64_t now_ms) {
    struct wanted_chunks next = prefetch->spare;
    for (size_t i = 0; i < chunks->count; i++)
        want(&next, chunks, chunks->items[i].key, chunks->items[i].stamp, PRIORITY_NOW);

    struct chunks_ahead ahead;
    if (camera_motion_follow(&prefetch->motion, chunks->view, now_ms, &ahead)) {
        size_t hashes_left = hashes_at_once(chunks);
        want_ahead(&next, chunks, ahead.soon, chunks->range, PRIORITY_SOON, &hashes_left);
        want_ahead(&next, chunks, ahead.later, ahead.soon, PRIORITY_LATER, &hashes_left);
    }

    /* The old orders are released last, so that a job which is still wanted is not dropped. */
    release_all(prefetch, chunks->bakes);
    prefetch->spare = prefetch->wanted;
    prefetch->wanted = next;
}

void prefetch_order(struct prefetch *prefetch, const struct view_chunks *chunks) {
    /* Not before the view's own orders, which may want to patch what the last frame waited for. */
    pending_chunks_release(&prefetch->pending, chunks->bakes);

    unsigned sequence = 0;
    for (size_t i = 0; i < prefetch->wanted.count; i++) {
        const struct wanted_chunk *chunk = &prefetch->wanted.items[i];
        if (chunk->priority == PRIORITY_NOW || chunk->cached->pixels)
            continue;
        struct bake_order order = {.source = &chunks->source,
                                   .key = chunk->key,
                                   .stamp = chunk->stamp,
                                   .priority = chunk->priority,
                                   .sequence = sequence++,
                                   .lender = chunks->lender};
        struct fault no_room;
        if (!bake_scheduler_order(chunks->bakes, chunk->cached, &order, &no_room))
            return;
    }
}
