#include "engine/cache/memory_pressure.h"

#include "base/array.h"

enum { LARGE_VIEW_BYTES = 64 << 20 };

bool pending_chunks_add(struct pending_chunks *pending, struct bake_scheduler *bakes,
                        struct pending_chunk chunk) {
    if (!ARRAY_RESERVE(pending->items, pending->capacity, pending->count + 1))
        return false;
    if (!pending->count)
        list_append(&bakes->pending, &pending->link);
    pending->items[pending->count++] = chunk;
    return true;
}

void pending_chunks_release(struct pending_chunks *pending, struct bake_scheduler *bakes) {
    if (pending->count)
        list_remove(&pending->link);
    while (pending->count)
        bake_scheduler_release(bakes, pending->items[--pending->count].cached, HOLD_REQUIRED);
}

static void release_all_pending(struct bake_scheduler *bakes) {
    list_for_each (link, &bakes->pending)
        pending_chunks_release(container_of(link, struct pending_chunks, link), bakes);
}

static size_t room_beyond_cache(const struct bake_scheduler *bakes) {
    return bakes->buffers.limit - bakes->cache.budget;
}

/* Large views leave a quarter of the room, so that they never crowd out ordinary ones. */
static bool would_crowd(const struct bake_scheduler *bakes, size_t bytes) {
    size_t used = bakes->buffers.used_bytes;
    return bytes > LARGE_VIEW_BYTES && used > bakes->cache.budget &&
           used + bytes > bakes->buffers.limit - room_beyond_cache(bakes) / 4;
}

bool check_room_for_view(struct bake_scheduler *bakes, size_t bytes, struct fault *fault) {
    if (!would_crowd(bakes, bytes))
        return true;
    release_all_pending(bakes);
    return !would_crowd(bakes, bytes) ||
           FAIL(fault, ISOBAKE_BUSY, "replies in progress are near their limit of %zu MiB",
                room_beyond_cache(bakes) >> 20);
}

bool count_required_bytes(struct bake_scheduler *bakes, size_t bytes, struct fault *fault) {
    if (!buffer_pool_has_room(&bakes->buffers, bytes, fault)) {
        release_all_pending(bakes);
        chunk_cache_make_room(&bakes->cache, bytes, HOLD_REQUIRED);
    }
    if (!buffer_pool_has_room(&bakes->buffers, bytes, fault))
        return false;
    bakes->buffers.used_bytes += bytes;
    return true;
}

struct blob *take_required_buffer(struct bake_scheduler *bakes, size_t bytes, struct fault *fault) {
    struct blob *buffer = buffer_pool_take(&bakes->buffers, bytes, fault);
    if (buffer || fault->status != ISOBAKE_BUSY)
        return buffer;
    release_all_pending(bakes);
    chunk_cache_make_room(&bakes->cache, bytes + CHUNK_BYTES, HOLD_REQUIRED);
    return buffer_pool_take(&bakes->buffers, bytes, fault);
}

bool order_required_chunk(struct bake_scheduler *bakes, struct cached_chunk *chunk,
                          const struct bake_order *order, struct fault *fault) {
    if (bake_scheduler_order(bakes, chunk, order, fault))
        return true;
    if (fault->status != ISOBAKE_BUSY)
        return false;
    release_all_pending(bakes);
    return bake_scheduler_order(bakes, chunk, order, fault);
}
