/* Paints a generated map from so far away that its tiles are smaller than a few pixels.
 *
 * It samples the terrain on a lattice of its own, and then applies the edits: an edited tile
 * replaces the sample that it lies in, so that even a single one can be seen. Then it lights each
 * sample as a tile of that slope would be lit, and lifts it by its height. */
#pragma once

#include "engine/map/map.h"

/* Paints the chunk that has this box of the world, at a level from WORLD_OVERVIEW_LEVEL on.
 * Only the columns that meet `wanted`, a part of the box, are painted. `scratch` is as large as a
 * chunk too. */
void overview_paint(const struct map *map, struct box box, int level, struct box wanted,
                    uint32_t *scratch, uint32_t *pixels);
