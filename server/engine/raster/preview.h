/* A rough picture of a coarse chunk, at a cost that follows its pixels and not its tiles.
 *
 * It is sampled from a smaller map that has every k-th cell of each row and column, which covers
 * the ground with the same shares of each tile. The ground is flat, and animations stand still. */
#pragma once

#include "engine/map/draw_params.h"

enum { PREVIEW_MIN_LEVEL = 3 };

/* A preview can show cells that have no ink in its chunk, so its stamp must include this. */
uint64_t preview_hash(const struct map *map, const struct draw_params *params);

/* Fills `samples` from a box of a stored map that is 2^shift times its size. */
void preview_paint(const struct map *map, const struct draw_params *params, struct box box,
                   int shift, const struct image *samples);
