/* Pictures to compare. The caller finishes each. A failure fails the test. */
#pragma once

#include "engine/map/draw_params.h"

/* Any rectangle of the world, baked without a cache. */
struct image picture_of_map(const struct map *map, const struct draw_params *params,
                            struct box box);
struct image picture_of_file(const char *path);
