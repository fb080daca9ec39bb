/* How one tile or object is drawn: its art, or the frames of its animation. Immutable. */
#pragma once

#include "engine/map/art.h"

/* The timing of an animation. Animations that keep the same time share one clock. */
struct clock {
    struct clock *next;
    uint64_t bit; /* stands for this clock in a set of clocks; beyond 64 they share bits */
    uint64_t hash;
    uint32_t frame_count;
    int64_t ends_ms[]; /* when each frame ends, from the start of the loop */
};

uint32_t clock_frame(const struct clock *clock, int64_t time_ms);

struct look {
    struct extent extent; /* of all its art, from the anchor */
    uint64_t hash;
    const struct clock *clock; /* null for a still */
    struct art *backdrop;      /* painted under the whole layer: the far walls of a pit */
    uint32_t frame_count;
    struct art *frames[];
};

/* Takes its own references to the art: one frame, or as many as the clock has. `backdrop` may be
 * null. Returns null without memory. */
struct look *look_create(isobake_grid grid, struct art *const *frames, const struct clock *clock,
                         struct art *backdrop);
void look_destroy(struct look *look);

static inline const struct art *look_art(const struct look *look, int64_t time_ms) {
    return look->frames[look->clock ? clock_frame(look->clock, time_ms) : 0];
}

/* Whether it ever paints a pixel of `box`, which is measured from the anchor. */
bool look_has_ink_in(const struct look *look, struct box box);
