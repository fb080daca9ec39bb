#include "engine/frame/stand_ins.h"

static bool is_same_place(const struct pending_chunk *old, const struct view_chunks *chunks,
                          struct chunk_key key) {
    struct encoding encoding = old->cached->encoding;
    return old->map_id == chunks->view->map_id && old->key.cx == key.cx && old->key.cy == key.cy &&
           old->key.level == key.level && encoding.format == chunks->encoding.format &&
           encoding.quality == chunks->encoding.quality;
}

/* An earlier version of the chunk: the latest that is baked, or else the one that has waited
 * longest. Null if there is none. */
static const struct cached_chunk *find_outdated(const struct pending_chunks *pending,
                                                const struct view_chunks *chunks,
                                                const struct view_chunk *chunk) {
    const struct cached_chunk *found = NULL;
    for (size_t i = 0; i < pending->count; i++) {
        const struct cached_chunk *old = pending->items[i].cached;
        if (is_same_place(&pending->items[i], chunks, chunk->key) && old != chunk->cached &&
            (old->pixels || (old->job && !found)))
            found = old;
    }
    return found;
}

static struct cached_chunk *hold(const struct view_chunks *chunks, uint64_t stamp) {
    return chunk_cache_hold(&chunks->bakes->cache, stamp, chunks->encoding, HOLD_REQUIRED);
}

static struct cached_chunk *order_preview(const struct view_chunks *chunks,
                                          const struct view_chunk *chunk, unsigned sequence) {
    struct cached_chunk *preview = hold(chunks, stamp_of_preview(&chunks->source, chunk->stamp));
    struct bake_order order = {.source = &chunks->source,
                               .key = chunk->key,
                               .stamp = chunk->stamp,
                               .is_preview = true,
                               .priority = PRIORITY_NOW,
                               .sequence = sequence};
    struct fault no_room;
    if (!preview || bake_scheduler_order(chunks->bakes, preview, &order, &no_room))
        return preview;
    bake_scheduler_release(chunks->bakes, preview, HOLD_REQUIRED);
    return NULL;
}

/* Bakes take turns, so one costly chunk delays the view's cheap chunks too. */
static bool has_costly_bakes(const struct view_chunks *chunks) {
    for (size_t i = 0; i < chunks->count; i++) {
        const struct view_chunk *chunk = &chunks->items[i];
        if (chunk->stamp.is_costly && chunk->cached && bake_scheduler_is_slow(chunk->cached))
            return true;
    }
    return false;
}

void stand_ins_find(struct view_chunks *chunks, const struct pending_chunks *pending,
                    const struct drawn_chunks *drawn) {
    if (!chunks->missing)
        return;
    bool wants_previews = has_costly_bakes(chunks);
    unsigned previews = 0;
    for (size_t i = 0; i < chunks->count; i++) {
        struct view_chunk *chunk = &chunks->items[i];
        if (!chunk->cached || chunk->cached->pixels)
            continue;
        const struct cached_chunk *outdated = find_outdated(pending, chunks, chunk);
        if (chunks->stand_ins == STAND_INS_NEVER) {
            chunk->is_overdue =
                outdated && outdated->pixels && !bake_scheduler_is_slow(chunk->cached);
            continue;
        }
        chunk->has_fallback = find_fallback(drawn, chunks, chunk->key).stamp != 0;
        if (outdated)
            chunk->stand_in = hold(chunks, outdated->stamp);
        else if (wants_previews && !chunk->has_fallback && bake_scheduler_is_slow(chunk->cached))
            chunk->stand_in = order_preview(chunks, chunk, previews++);
        if (chunk->stand_in && !chunk->stand_in->pixels)
            list_append(&chunk->stand_in->waiters, &chunk->stand_in_waiter.link);
    }
}
