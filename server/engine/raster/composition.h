/* All that a finished picture is made of. Any number of threads may read one.
 *
 * A level's pixels are those of its chunks, counted from the world's origin. Light and sprites are
 * painted on those, and the result is scaled once, so neighbouring sprites never show a seam. */
#pragma once

#include "engine/raster/sprite_bins.h"
#include "engine/raster/viewport.h"
#include "geometry/light_map.h"

enum { BAND_SHIFT = 4, BAND_ROWS = 1 << BAND_SHIFT }; /* the rows that are painted together */

/* In the order in which they are painted. Zero leaves any of the later ones out. */
struct composition {
    struct viewport viewport;
    bool smooth;
    uint32_t background;           /* premultiplied */
    struct box range;              /* from compose_range() */
    const uint32_t *const *chunks; /* those of the range, row by row; null where one is empty */
    const uint64_t *chunk_stamps;  /* likewise; needed only for a store, or to find damage */

    const struct light_map *light;
    struct sprite_bins
        tinted_cells;           /* flat cuboids that multiply the ground, in the level's pixels */
    struct sprite_bins sprites; /* in the level's pixels, or in halves of them */
    bool in_halves;             /* then four samples make a pixel */
    struct sprite_span late_sprites; /* on the screen, painted after scaling */

    /* Optional, and not with light. Painting changes it, so only one thread may then compose. */
    const struct backing_store *store;
    const atomic_bool *is_cancelled; /* optional: if it is set, the picture is left unfinished */
};

/* The level's pixels that the range holds. */
static inline struct box range_pixels(struct box range) {
    return (struct box){range.x0 * CHUNK_SIZE, range.y0 * CHUNK_SIZE, range.x1 * CHUNK_SIZE,
                        range.y1 * CHUNK_SIZE};
}

static inline bool composition_is_cancelled(const struct composition *composition) {
    return composition->is_cancelled &&
           atomic_load_explicit(composition->is_cancelled, memory_order_relaxed);
}
