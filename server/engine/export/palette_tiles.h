/* A palette map as Tiled would have it. */
#pragma once

#include "engine/map/map.h"

/* A map with the same cells, whose tiles are images. It is only fit to be exported. Fails with
 * `bad_request` if the map has heights. */
struct map *map_with_drawn_tiles(const struct map *palette_map, struct fault *fault);
