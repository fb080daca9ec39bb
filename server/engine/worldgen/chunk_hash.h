/* What a chunk of a generated map will show, found without generating it. Any thread. */
#pragma once

#include "engine/worldgen/rotated_grid.h"

/* Identifies the pixels of a level's chunk, given its box of the world. The hash is uniform if the
 * chunk is proved to show one tile on flat ground. All chunks of that tile then have the same hash,
 * since such ground repeats from chunk to chunk. */
struct content_hash generated_chunk_hash(const struct map *map, struct box box, int level);

/* A rotated box (rotated_grid.h) around all the ground that an overview of this box can show,
 * edited or not. */
struct box overview_ground(const struct map *map, struct box box, int level);

/* The part of a level's picture that can change with the tiles in a box of the world. */
struct box generated_change_reach(struct box box, int level);
