/* The grid turned by 45 degrees, so that its axes are the screen's.
 *
 * A rotated box is one whose x counts x - y of the grid and whose y counts x + y, so each step is
 * half a tile across or down. A tile is in such a box if its top corner is. An overview samples
 * every pitch-th step each way, which is every other pixel of each of its rows. */
#pragma once

#include "engine/worldgen/world.h"

enum { ROTATED_STEP_X = WORLD_TILE_W / 2, ROTATED_STEP_Y = WORLD_TILE_H / 2 };

_Static_assert(ROTATED_STEP_Y == 1 << WORLD_OVERVIEW_LEVEL,
               "the first overview has a row to a step");

static inline int sample_pitch(int level) {
    return level < WORLD_OVERVIEW_LEVEL ? 1 : 1 << (level - WORLD_OVERVIEW_LEVEL);
}

/* The distance, in steps, to the furthest ground that affects a tile or a sample: the tile's
 * corners, or the neighbours that shade the sample. */
static inline int sample_padding(int level) {
    return 2 * sample_pitch(level);
}

/* All the ground that can show in a box of the world, if its tiles lie from `low` to `high` pixels
 * above flat ground. */
static inline struct box ground_showing_in(struct box box, int level, int64_t low, int64_t high) {
    int padding = sample_padding(level);
    return (struct box){floor_div(box.x0, ROTATED_STEP_X) - padding,
                        floor_div(box.y0 + low, ROTATED_STEP_Y) - padding,
                        ceil_div(box.x1, ROTATED_STEP_X) + padding,
                        ceil_div(box.y1 + high, ROTATED_STEP_Y) + padding};
}

/* The rotated box around a square of blocks. */
static inline struct box rotated_box_of_blocks(int64_t bx, int64_t by, int64_t side) {
    int64_t across = (bx - by) * BLOCK_SIZE, down = (bx + by) * BLOCK_SIZE;
    side *= BLOCK_SIZE;
    return (struct box){across - side + 1, down, across + side, down + 2 * side - 1};
}
