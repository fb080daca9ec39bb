/* Keeps the chunks on one client's screen in the cache, and orders those just ahead of its camera.
 * No pixel depends on it, so running out of memory here costs time and nothing else. */
#pragma once

#include "engine/frame/camera_motion.h"
#include "engine/frame/view_chunks.h"

struct wanted_chunk {
    struct cached_chunk *cached; /* with a HOLD_VISIBLE */
    struct chunk_key key;
    struct stamp stamp;
    enum priority priority; /* PRIORITY_NOW if it is on the screen */
};

struct wanted_chunks {
    struct wanted_chunk *items;
    size_t count, capacity;
};

/* Zero it to start. */
struct prefetch {
    struct camera_motion motion;
    struct wanted_chunks wanted, spare;
    struct pending_chunks pending;
};

void prefetch_finish(struct prefetch *prefetch, struct bake_scheduler *bakes);

/* Moves on to a view whose chunks are held, and releases what the camera has left behind. */
void prefetch_follow(struct prefetch *prefetch, const struct view_chunks *chunks, uint64_t now_ms);

/* Releases what the last frame left pending, and orders what prefetch_follow() found ahead of the
 * camera, as far as the cache's budget goes. */
void prefetch_order(struct prefetch *prefetch, const struct view_chunks *chunks);
