/* Paints art over art, touching each pixel as few times as it can.
 *
 * Draws are collected first. A pass from front to back over their masks drops every vector that
 * something opaque will cover. A pass from back to front then paints the rest, and since the first
 * write to a vector is a copy, only what nothing was drawn on needs clearing. The result is exactly
 * that of clearing the target and blending each draw in turn.
 *
 * That works for art of any size at any place. Where it can, the painter hands all the draws to
 * the faster lattice_painter instead. */
#pragma once

#include "engine/raster/lattice_painter.h"

enum {
    PAINTER_SIZE = TARGET_STRIDE,
    PAINTER_COLUMNS = PAINTER_SIZE / CELL_W,
    PAINTER_ROWS = PAINTER_SIZE / CELL_H,
    PAINTER_BAND_PIXELS = PAINTER_SIZE * CELL_H,
    /* More draws are painted in batches, and no batch culls what an earlier one painted. */
    PAINTER_MAX_DRAWS = 4096,
    PAINTER_BAND_FRAGMENTS = 509, /* odd, so that bands do not compete for the same cache sets */
};

/* What shows of one draw in one cell. */
struct draw_fragment {
    const uint32_t *source;
    uint64_t visible, opaque;
    uint16_t column, draw;
};

/* A row of cells: 16 KiB of the target, which stays in the nearest cache while it is painted. */
struct band {
    struct draw_fragment fragments[PAINTER_BAND_FRAGMENTS]; /* from front to back */
};

struct painter {
    _Alignas(64) uint32_t staging[PAINTER_BAND_PIXELS]; /* for a band that is streamed */
    bool blank; /* nothing has been painted since it began */
    const struct kernels *kernels;
    uint32_t *target;
    struct box clip;
    size_t draw_count;
    uint64_t written[PAINTER_ROWS][PAINTER_COLUMNS];
    struct draw draws[PAINTER_MAX_DRAWS];
    struct band bands[PAINTER_ROWS];
    struct lattice_painter lattice;
};

/* The smallest box of whole cells and squares around `box`. */
struct box painter_snap(struct box box);

/* Starts afresh on `clip`, a box of the target from painter_snap(). The rest is left alone. */
void painter_begin(struct painter *painter, uint32_t *target, struct box clip);

/* Draws art with its anchor at (x, y) on the target. */
void painter_draw(struct painter *painter, const struct art *art, int64_t x, int64_t y,
                  uint32_t tint);

enum destination {
    DESTINATION_CACHED, /* the target is scratch memory that this thread reads next */
    /* The target is not in the processor's cache, and need not be. Writing to it in the usual way
     * would first read it all from memory, which takes longer than the painting. */
    DESTINATION_STREAMED,
};

/* Brings all of the clip up to date. More may be drawn afterwards. */
void painter_complete(struct painter *painter, enum destination destination);
