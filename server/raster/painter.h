/* Paints art over art, touching each pixel as few times as it can.
 *
 * Draws are collected first. A pass from front to back over their masks drops every vector that
 * something opaque will cover. A pass from back to front then paints the rest, and since the first
 * write to a vector is a copy, only what nothing was drawn on needs clearing. The result is exactly
 * that of clearing the target and blending each draw in turn. */
#pragma once

#include "map/art.h"
#include "raster/kernels.h"

enum {
    PAINTER_SIZE = TARGET_STRIDE,
    PAINTER_COLUMNS = PAINTER_SIZE / CELL_W,
    PAINTER_ROWS = PAINTER_SIZE / CELL_H,
    PAINTER_CELLS = PAINTER_COLUMNS * PAINTER_ROWS,
    /* With more than this, they are painted in batches that do not hide each other. */
    PAINTER_MAX_DRAWS = 4096,
    PAINTER_MAX_PIECES = 32768,
};

struct draw {
    const struct art *art;
    int32_t x, y; /* of the art's image on the target */
    uint32_t tint;
    uint8_t column, end_column, row, end_row; /* the cells that it lies on */
};

/* What shows of one draw in one cell. */
struct piece {
    const uint32_t *source;
    uint64_t visible, opaque;
    uint32_t stride;
    uint16_t cell, draw;
};

struct painter {
    const struct kernels *kernels;
    uint32_t *target;
    struct box clip;
    size_t draw_count, most_pieces;
    uint64_t written[PAINTER_CELLS];
    struct draw draws[PAINTER_MAX_DRAWS];
    struct piece pieces[PAINTER_MAX_PIECES];
};

/* The smallest box of whole cells around `box`. */
struct box painter_snap(struct box box);

/* Starts afresh on `clip`, a box of whole cells of the target. The rest is left alone. */
void painter_begin(struct painter *painter, uint32_t *target, struct box clip);

/* Draws art with its anchor at (x, y) on the target. */
void painter_draw(struct painter *painter, const struct art *art, int64_t x, int64_t y,
                  uint32_t tint);

/* Brings all of the clip up to date. More may be drawn afterwards. */
void painter_complete(struct painter *painter);
