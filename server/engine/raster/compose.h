/* Puts chunks, light and sprites together into a finished frame. */
#pragma once

#include "engine/raster/composition.h"

/* The chunks that a frame is made from. Smooth scaling looks a little past the screen's edge. */
struct box compose_range(const struct viewport *viewport, bool smooth);

/* How many pixels of the screen from its own place a pixel of the level can show. */
int32_t compose_margin(const struct viewport *viewport);

/* The column or row of the level that one of the screen shows without smoothing. `place` includes
 * the viewport's `left` or `top`. */
int64_t compose_nearest(const struct viewport *viewport, int64_t place);

/* One thread's scratch memory. */
struct composer;

struct composer *composer_create(void);
void composer_destroy(struct composer *composer);

/* Fills `image` with the part of the screen whose top left corner is (left, top). */
void compose(struct composer *composer, const struct composition *composition,
             const struct image *image, int32_t left, int32_t top);
