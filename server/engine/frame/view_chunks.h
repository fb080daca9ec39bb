/* The chunks of one view: their stamps, and their pixels from the cache or the workers. Frame
 * thread only. */
#pragma once

#include "engine/cache/memory_pressure.h"
#include "engine/frame/stamp_set.h"
#include "engine/frame/view.h"

enum { MAX_UNREAD_BYTES = 256 << 20 }; /* of pixels, in one client's results together */

/* When a chunk that is not ready may have a stand-in (stand_ins.h). */
enum stand_ins {
    STAND_INS_NEVER,
    STAND_INS_AT_DEADLINE,
    STAND_INS_AT_ONCE, /* the wait ends early if they fill every hole in the picture */
};

struct view_chunk {
    struct chunk_key key;
    struct stamp stamp;
    struct cached_chunk *cached;   /* held; null if the chunk is empty or the client has it */
    struct cached_chunk *stand_in; /* held, or null */
    bool has_fallback;
    bool is_overdue;                        /* it is waited for a little past the deadline */
    bool was_missing, stand_in_was_missing; /* when the wait ended */
    struct waiter waiter, stand_in_waiter;
    struct view_chunks *owner;
};

/* The owner sets the members up to `lender`, and zeroes the rest. */
struct view_chunks {
    struct task *task;
    struct bake_scheduler *bakes;
    const struct view *view;
    struct stamp_source source; /* its history is good only during the step that set it */
    struct box range;           /* of cx and cy */
    struct encoding encoding;
    struct stamp_set have; /* chunks that need no pixels */
    enum stand_ins stand_ins;
    struct blob_lender *lender; /* null, or where to bake what is missing */

    struct view_chunk *items; /* row by row */
    size_t count, missing;
    size_t hashed; /* how far view_chunks_hash() has come */
    bool bake_failed;
    struct list wait_queue;
};

static inline size_t chunk_range_count(struct box range) {
    return (size_t)((range.x1 - range.x0) * (range.y1 - range.y0));
}

/* How many content hashes take a millisecond or less. A coarser chunk's border cuts more blocks. */
static inline size_t hashes_at_once(const struct view_chunks *chunks) {
    int level = chunks->view->viewport.level;
    return level ? (size_t)max64(24 >> level, 1) : 128;
}

/* Finds as many of the stamps as the frame thread can afford at once. True when the rest are few
 * enough for view_chunks_hold(); until then, call it again in later turns of the loop. */
bool view_chunks_hash(struct view_chunks *chunks);

/* Counts bytes of pixels against the limits on a task's result. Fails with `busy` or `too_large`.
 */
bool reserve_pixels(struct task *task, const struct bake_scheduler *bakes, size_t bytes);

/* Call view_chunks_hold() first, so that ordering the missing chunks cannot evict the cached
 * ones. */
bool view_chunks_hold(struct view_chunks *chunks);
bool view_chunks_order(struct view_chunks *chunks);

/* The body of a step that waits until no chunk is missing, or the deadline, or a little
 * longer for overdue chunks. */
bool view_chunks_await(struct view_chunks *chunks, uint64_t deadline_ms);

/* After the wait: the picture to send for a chunk that is still missing, or null. */
static inline struct cached_chunk *view_chunk_stand_in(const struct view_chunk *chunk) {
    return chunk->was_missing && !chunk->stand_in_was_missing ? chunk->stand_in : NULL;
}

/* What a reply says of a chunk's picture. */
struct chunk_picture {
    uint64_t stamp;
    struct blob *pixels; /* null if the client has them, or an earlier chunk of the reply does */
    bool pending;        /* it is not baked yet */
    bool is_stand_in;
};

/* After the wait. `serial` must differ for every reply. It keeps one reply from carrying the same
 * pixels twice. */
struct chunk_picture view_chunk_picture(const struct view_chunks *chunks,
                                        const struct view_chunk *chunk, uint64_t serial);

/* Unless `pending` is null, chunks that were still missing move to it and stay on order. */
void view_chunks_release(struct view_chunks *chunks, struct pending_chunks *pending);
