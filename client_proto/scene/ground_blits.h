/* The part of a frame that lies under its sprites: the baked ground, and the overlay of animated
 * tiles on it. */
#pragma once

#include "scene/nearby.h"
#include "scene/quads.h"

/* Zero it to start. Its memory is reused from frame to frame. */
struct ground_blits {
    isobake_blit *items;
    size_t count, capacity;
};

/* Sets the frame's `blits`. False without memory. */
bool ground_blits_list(struct ground_blits *blits, const struct nearby *nearby,
                       const struct scene_view *view, isobake_frame *frame);

/* The same as quads. */
void ground_quads_add(struct quads *quads, const struct nearby *nearby,
                      const struct scene_view *view);
