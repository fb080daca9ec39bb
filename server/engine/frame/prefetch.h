/* What the daemon remembers of one client's screen: the chunks on it and just ahead of it. All of
 * it is advice to the cache, so running out of memory here costs time and nothing else. */
#pragma once

#include "engine/frame/camera_motion.h"
#include "engine/frame/view_chunks.h"

struct sighting {
    struct cached_chunk *picture; /* watched */
    struct chunk_key key;
    struct stamp stamp;
    enum priority priority; /* PRIORITY_NOW if it is on the screen */
};

struct sightings {
    struct sighting *items;
    size_t count, capacity;
};

/* A picture that a client was last told to draw. */
struct drawn {
    struct chunk_key key;
    uint64_t stamp;
};

struct drawn_list {
    struct drawn *items;
    size_t count, capacity;
};

/* Zero is a blank screen. */
struct screen {
    struct motion motion;
    struct sightings watched, spare;
    struct cached_chunk **awaited; /* needs that a reply left pending */
    size_t awaited_count, awaited_capacity;
    struct drawn_list drawn, drawing; /* by the last frame, and by the one being written */
    uint64_t drawn_map;
};

void screen_finish(struct screen *screen, struct bake_scheduler *bakes);

/* Moves the screen to a gathered view, and lets go of what it has left behind. */
void screen_show(struct screen *screen, struct bake_scheduler *bakes, const struct gather *gather,
                 struct encoding encoding, uint64_t now_ms);

/* Orders what screen_show() found ahead of the camera, as far as the budget goes. */
void screen_prefetch(struct screen *screen, struct bake_scheduler *bakes,
                     const struct gather *gather);

/* Takes over a need until the next frame. False without memory. */
bool screen_await(struct screen *screen, struct cached_chunk *picture);
void screen_forget_awaited(struct screen *screen, struct bake_scheduler *bakes);

/* A picture in `have` that covers a chunk, the finest first: an older one, or a coarser one. Its
 * stamp is 0 if there is none. */
struct drawn screen_fallback(const struct screen *screen, struct stamps *stamps,
                             const struct gather *gather, struct chunk_key key);

/* Notes what the frame being written draws, and then that it is whole. */
void screen_draw(struct screen *screen, struct drawn drawn);
void screen_present(struct screen *screen, const struct gather *gather);
