/* Ground as it lies on the screen, before heights move it.
 *
 * A span is a box whose x counts x - y of the grid and whose y counts x + y, so each step is half a
 * tile across or down. A tile is in a span if its top corner is. An overview samples every
 * pitch-th step each way, which is every other pixel of each of its rows. */
#pragma once

#include "engine/worldgen/world.h"

enum { SPAN_STEP_X = WORLD_TILE_W / 2, SPAN_STEP_Y = WORLD_TILE_H / 2 };

_Static_assert(SPAN_STEP_Y == 1 << WORLD_OVERVIEW_LEVEL, "the first overview has a row to a step");

static inline int span_pitch(int level) {
    return level < WORLD_OVERVIEW_LEVEL ? 1 : 1 << (level - WORLD_OVERVIEW_LEVEL);
}

/* How many steps a tile's corners, or the samples that shade and join a sample, lie from it. */
static inline int span_padding(int level) {
    return 2 * span_pitch(level);
}

/* All the ground that can show in a box of the world, if its tiles lie from `low` to `high` pixels
 * above flat ground. */
static inline struct box span_showing_in(struct box box, int level, int64_t low, int64_t high) {
    int padding = span_padding(level);
    return (struct box){
        floor_div(box.x0, SPAN_STEP_X) - padding, floor_div(box.y0 + low, SPAN_STEP_Y) - padding,
        ceil_div(box.x1, SPAN_STEP_X) + padding, ceil_div(box.y1 + high, SPAN_STEP_Y) + padding};
}

/* The span around a square of blocks. */
static inline struct box span_of_blocks(int64_t bx, int64_t by, int64_t side) {
    int64_t across = (bx - by) * BLOCK_SIZE, down = (bx + by) * BLOCK_SIZE;
    side *= BLOCK_SIZE;
    return (struct box){across - side + 1, down, across + side, down + 2 * side - 1};
}
