/* A map as the library's geometry reads it, so that the daemon and a game share that code. */
#pragma once

#include "engine/map/map.h"
#include "geometry/terrain_internal.h"

/* It borrows a sealed map and allocates nothing. On a Tiled map, a cell's topmost tile counts. */
isobake_terrain map_terrain(const struct map *map);
