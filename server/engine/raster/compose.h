/* Puts chunks together into a finished frame. */
#pragma once

#include "engine/raster/kernels.h"
#include "engine/raster/viewport.h"

struct composition {
    struct viewport viewport;
    bool smooth;
    uint32_t background;           /* premultiplied */
    struct box range;              /* from compose_range() */
    const uint32_t *const *chunks; /* those of the range, row by row; null where one is empty */
};

/* The chunks that a frame is made from. Smooth scaling looks a little past the screen's edge. */
struct box compose_range(const struct viewport *viewport, bool smooth);

/* One thread's scratch memory. */
struct composer;

struct composer *composer_create(void);
void composer_destroy(struct composer *composer);

/* Fills `frame`, which is the size of the viewport. */
void compose(struct composer *composer, const struct composition *composition,
             const struct image *frame);
