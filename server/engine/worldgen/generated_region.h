/* Finds the blocks of a generated map that can touch a box of the world. */
#pragma once

#include "engine/worldgen/world.h"

/* Calls `found` once for each, until it returns false. It generates nothing: a block that was not
 * edited counts if it would touch the box at any of the heights that it is proved to lie within. */
void world_blocks(const struct map *map, struct box box, block_visitor *found, void *context);

/* A stored map of those blocks, which looks the same as `map` within the box. Not for
 * the frame thread. */
struct map *generated_region_create(const struct map *map, struct box box, struct fault *fault);
