#pragma once

#include "engine/map/map.h"

#define DEMO_MAP_NAME "demo"

/* The built-in map: an island of 120 by 90 tiles with a castle, a village and a river. */
struct map *demo_map_create(struct fault *fault);
