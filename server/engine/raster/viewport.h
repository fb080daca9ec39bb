/* Which chunks a camera sees, and where on its screen they go. */
#pragma once

#include "engine/raster/bake.h"

struct viewport {
    double zoom;
    int level;
    int64_t left, top; /* in world pixels times the zoom */
    int32_t w, h;      /* both 0 if it can see nothing */
};

/* `centre` is any point in world pixels. The zoom must be within the protocol's limits. */
struct viewport viewport_around(isobake_point centre, double zoom, int32_t w, int32_t h);

/* Where chunk column or row `index` starts, in the units of `left` and `top`. Each chunk ends where
 * the next one starts, so they abut at any zoom. */
int64_t viewport_edge(const struct viewport *viewport, int64_t index);

/* The chunk column or row that covers a place given in those units. */
int64_t viewport_chunk_at(const struct viewport *viewport, int64_t place);

/* Whether one pixel of a chunk is one pixel of the screen. */
bool viewport_is_unscaled(const struct viewport *viewport);

/* The cx and cy of the chunks on the screen, or within `margin` pixels of it. */
struct box viewport_chunks(const struct viewport *viewport, int32_t margin);

struct box viewport_chunk_on_screen(const struct viewport *viewport, int64_t cx, int64_t cy);

/* The world pixels that show. */
struct box viewport_world(const struct viewport *viewport);
