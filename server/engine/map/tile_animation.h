/* How one tile or object is drawn: its art, or the frames of its animation. Immutable. */
#pragma once

#include "engine/map/art.h"
#include "util/shared_set.h"

/* The timing of an animation. Animations with the same frame durations share one clock. */
struct animation_clock {
    struct animation_clock *next;
    uint64_t bit; /* this clock's bit in a set of clocks; beyond 64 clocks, bits are shared */
    uint64_t hash;
    uint32_t frame_count;
    int64_t ends_ms[]; /* when each frame ends, from the start of the loop */
};

uint32_t animation_clock_frame(const struct animation_clock *clock, int64_t time_ms);

struct tile_animation {
    struct extent extent; /* of all its art, from the anchor */
    uint64_t hash;
    const struct animation_clock *clock; /* null if there is one frame */
    struct art *backdrop;                /* painted under the whole layer: the far walls of a pit */
    /* Owned, and usually null: how it looks when it stands half a pixel higher than its anchor. */
    struct tile_animation *between_rows;
    struct shared_art **shared; /* null, or for each frame its entry among the art of all maps */
    uint32_t frame_count;
    struct art *frames[];
};

/* Takes its own references to the art: one frame, or as many as the clock has. `backdrop` may be
 * null. Returns null without memory. */
struct tile_animation *tile_animation_create(isobake_grid grid, struct art *const *frames,
                                             const struct animation_clock *clock,
                                             struct art *backdrop);
void tile_animation_destroy(struct tile_animation *animation);

/* Swaps each frame of a new animation for equal art that the set has, or adds it there. Either may
 * be null. Returns the animation. */
struct tile_animation *tile_animation_share(struct tile_animation *animation,
                                            struct shared_set *set);

static inline const struct art *tile_animation_art(const struct tile_animation *animation,
                                                   int64_t time_ms) {
    return animation
        ->frames[animation->clock ? animation_clock_frame(animation->clock, time_ms) : 0];
}

/* Whether it ever paints a pixel of `box`, which is measured from the anchor. */
bool tile_animation_has_ink_in(const struct tile_animation *animation, struct box box);
