/* Frees memory when frames in progress need more memory than is left. Frame thread only. */
#pragma once

#include "engine/cache/bake_scheduler.h"

struct pending_chunk {
    struct cached_chunk *cached;
    uint64_t map_id;
    struct chunk_key key;
};

/* Chunks that a frame left pending, which stay on order for that client's next frame. The client
 * may never ask again, so they are the first thing to go. Zero is an empty list. */
struct pending_chunks {
    struct list link; /* in the scheduler's `pending`, unless it is empty */
    struct pending_chunk *items;
    size_t count, capacity;
};

/* Takes over a HOLD_REQUIRED. False without memory. */
bool pending_chunks_add(struct pending_chunks *pending, struct bake_scheduler *bakes,
                        struct pending_chunk chunk);
void pending_chunks_release(struct pending_chunks *pending, struct bake_scheduler *bakes);

/* Each of these releases every client's pending chunks before it fails with `busy`. */

/* Whether frames in progress leave room for a view that takes this many more bytes. */
bool check_room_for_view(struct bake_scheduler *bakes, size_t bytes, struct fault *fault);

/* Counts other memory against the buffer pool's limit. The caller later subtracts it from the
 * pool's `used_bytes`. */
bool count_required_bytes(struct bake_scheduler *bakes, size_t bytes, struct fault *fault);

struct blob *take_required_buffer(struct bake_scheduler *bakes, size_t bytes, struct fault *fault);
bool order_required_chunk(struct bake_scheduler *bakes, struct cached_chunk *chunk,
                          const struct bake_order *order, struct fault *fault);
