/* Paints a generated map from so far away that its tiles are smaller than a few pixels.
 *
 * It samples the terrain on a lattice of its own, and lays the edits over that: an edited tile
 * takes over the sample that it lies in, so that not even one is lost from sight. Then it lights
 * each sample as a tile of that slope would be lit, and lifts it by its height. */
#pragma once

#include "map/image.h"
#include "map/map.h"

/* Fills `out` with a box of the world that is 2^level times its size, for a level from
 * WORLD_OVERVIEW_LEVEL on. `scratch` is as large as `out`, and neither is larger than a chunk. */
void overview_paint(const struct map *map, struct box box, int level, const struct image *scratch,
                    const struct image *out);
