/* Paints sprites on a segment of a band, leaving out what opaque art in front will cover. */
#pragma once

#include "engine/raster/composition.h"

/* Rows of a chunk that will be wanted soon. Painting asks for them a little at a time, so that the
 * wait for memory overlaps its arithmetic. */
struct read_ahead {
    const uint32_t *row;
    int32_t x, w, rows;
};

/* The target must be a segment, of at most 2 * BAND_ROWS rows. */
void sprites_paint(struct sprite_span sprites, const struct render_target *target,
                   struct read_ahead *ahead);
