/* The part of the world that Tiled exports as a picture of a map. */
#pragma once

#include "engine/map/map_def.h"

/* Up to release 1.8: the grid, grown by every layer's offset. */
struct box canvas_of_tiled_1_8(const struct map_def *def);

/* From 1.9: the grid and the image layers, grown by the offsets of tile layers. */
struct box canvas_of_tiled_1_9(const struct map_def *def);
