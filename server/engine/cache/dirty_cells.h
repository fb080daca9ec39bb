/* The parts of a chunk that are still to be painted, as a bit for each 8 by 8 of its pixels. */
#pragma once

#include "engine/raster/bake.h"

enum { DIRTY_SIDE = 64, DIRTY_CELLS = DIRTY_SIDE * DIRTY_SIDE };

struct dirty_cells {
    struct chunk_key key;
    uint64_t rows[DIRTY_SIDE];
};

/* Marks all that a box of the world touches. */
void dirty_cells_mark(struct dirty_cells *dirty, struct box box);
unsigned dirty_cells_count(const struct dirty_cells *dirty);

/* Unmarks a rectangle, at most `side` world pixels or one cell each way, and gives its box of the
 * world. That is empty if nothing was marked. */
struct box dirty_cells_take(struct dirty_cells *dirty, int64_t side);
