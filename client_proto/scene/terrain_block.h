/* The ground of 16x16 tiles: enough to stand actors on it, and to pick it. */
#pragma once

#include "base/fault.h"
#include "base/text.h"

#include <isobake/grid.h>

enum {
    TERRAIN_SIDE = ISOBAKE_BLOCK_SIZE,
    TERRAIN_BLOCK_BYTES = TERRAIN_SIDE * TERRAIN_SIDE * 6 +
                          (TERRAIN_SIDE + 1) * (TERRAIN_SIDE + 1) * 2 + TERRAIN_SIDE * 2,
    /* At coarser levels a view covers too many blocks, so the daemon sends only those that are
     * asked for. */
    MAX_TERRAIN_LEVEL = 2,
};

struct terrain_block {
    uint32_t tiles[TERRAIN_SIDE][TERRAIN_SIDE]; /* of the top layer that has one */
    int16_t elevations[TERRAIN_SIDE][TERRAIN_SIDE];
    int16_t heights[TERRAIN_SIDE + 1][TERRAIN_SIDE + 1]; /* of the corners */
    uint16_t blockers[TERRAIN_SIDE]; /* a bit for each tile of a row that casts a shadow */
};

void terrain_block_write(const struct terrain_block *block, uint8_t bytes[TERRAIN_BLOCK_BYTES]);
bool terrain_block_read(struct terrain_block *block, struct text bytes, struct fault *fault);
