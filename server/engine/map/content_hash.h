/* What lies in a box of the world, found without painting it. */
#pragma once

#include "engine/map/draw_params.h"

/* Hashes exactly the cells and decals that have ink in the box, so it changes only when one of
 * those does. It ignores `time_ms`. */
struct content_hash content_hash_of_box(const struct map *map, const struct draw_params *params,
                                        struct box box);

/* The part of a stamp that depends on time: a hash of the frame that each of these clocks shows. */
uint64_t hash_of_animation_frames(const struct map_def *def, uint64_t clocks, int64_t time_ms);

/* Calls `found` once for each block that can touch the box in any layer that is shown, until it
 * returns false. */
void find_blocks_in_box(const struct map *map, const struct draw_params *params, struct box box,
                        block_visitor *found, void *context);
