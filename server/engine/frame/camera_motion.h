/* Guesses where a camera is going from where it has been. */
#pragma once

#include "engine/frame/view.h"

/* Zero is a camera that has not been seen. */
struct camera_motion {
    uint64_t map_id, moved_ms;
    int level;
    isobake_point centre;
    unsigned steps; /* how many moves in a row were short and soon enough to be one movement */
};

/* The ranges of chunks that the camera will need soon, and later. Each includes those on the
 * screen. */
struct chunks_ahead {
    struct box soon, later;
};

/* Records the next view and fills `ahead`. False unless the camera is moving: at rest, or after a
 * jump, there is nothing to bake ahead for. */
bool camera_motion_follow(struct camera_motion *motion, const struct view *view, uint64_t now_ms,
                          struct chunks_ahead *ahead);
