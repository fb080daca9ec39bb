/* Divides the draws (the placed tiles and objects) of one square of the world between its baked
 * ground and an overlay, which a client paints over the ground in every frame.
 *
 * The overlay takes each animated draw, and each later draw whose ink touches that of one which it
 * has taken. So no baked draw lies over a draw of the overlay, and the picture is exact. */
#pragma once

#include "engine/map/placement.h"

enum { OVERLAY_SIDE = ISOBAKE_CHUNK_SIZE, OVERLAY_MEMOS = 64 };

struct overlay {
    struct box square;
    struct box inked; /* around the ink so far, from the square's corner */
    struct overlay_memo {
        const struct tile_animation *animation;
        bool is_solid;
    } memos[OVERLAY_MEMOS];
    uint8_t ink[OVERLAY_SIDE][OVERLAY_SIDE]; /* undefined while `inked` is empty */
};

void overlay_begin(struct overlay *overlay, int64_t left, int64_t top);

/* Whether a draw belongs to the overlay. Call it for every draw, in paint order. */
bool overlay_takes(struct overlay *overlay, const struct placed_art *placed);

/* Whether all frames have the same outline, and are opaque within it. Such a draw hides a baked
 * copy of itself, which in turn fills the cracks that scaling leaves between the overlay's draws.
 */
bool overlay_is_solid(struct overlay *overlay, const struct tile_animation *animation);
