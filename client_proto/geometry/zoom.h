/* Where the protocol puts a viewport and its chunks, along one axis, in zoomed pixels. The results
 * are whole numbers, kept as doubles because a camera may be anywhere. */
#pragma once

#include "base/limits.h"

#include <isobake/grid.h>

#include <math.h>

static inline double zoom_clamped(double zoom) {
    return fmin(fmax(zoom, MIN_ZOOM), MAX_ZOOM);
}

/* The coarsest level whose pixels are no larger than the screen's. */
static inline int zoom_level(double zoom) {
    int level = 0;
    while (level < MAX_LEVEL && zoom * (2 << level) <= 1)
        level++;
    return level;
}

static inline double viewport_origin(double world_center, double zoom, double size) {
    return floor(world_center * zoom - size / 2 + 0.5);
}

/* Where an edge between world pixels falls. */
static inline double zoomed_edge(double world, double zoom) {
    return floor(world * zoom + 0.5);
}

/* Chunk `index` reaches from this edge to the next one's, so neighbours always abut. */
static inline double chunk_edge(int64_t index, int level, double zoom) {
    return zoomed_edge((double)index * (ISOBAKE_CHUNK_SIZE << level), zoom);
}

/* The index of the chunk that covers a place. */
static inline int64_t chunk_covering(double place, int level, double zoom) {
    int64_t index = (int64_t)floor(place / ((ISOBAKE_CHUNK_SIZE << level) * zoom));
    /* Edges are rounded, so the guess can be one out. */
    if (chunk_edge(index, level, zoom) > place)
        return index - 1;
    return index + (chunk_edge(index + 1, level, zoom) <= place);
}

/* The world coordinate that shows at the centre of a zoomed pixel. Each chunk is stretched between
 * its own edges. */
static inline double world_shown_at(double place, double zoom) {
    int level = zoom_level(zoom);
    double span = ISOBAKE_CHUNK_SIZE << level;
    int64_t chunk = chunk_covering(place, level, zoom);
    double start = chunk_edge(chunk, level, zoom), end = chunk_edge(chunk + 1, level, zoom);
    return (double)chunk * span + (place - start + 0.5) * span / (end - start);
}
