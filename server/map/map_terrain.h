/* A map as the library's geometry reads it, so that the daemon and a game share that code. */
#pragma once

#include "iso/terrain.h"
#include "map/map.h"

/* It borrows a sealed map and allocates nothing. A cell of a Tiled map is as its topmost tile. */
isobake_terrain map_terrain(const struct map *map);
