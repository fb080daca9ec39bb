/* Tiled lets a map stand wherever an image may. */
#pragma once

#include "engine/map/map.h"

/* Paints the box of a map over its background colour. The caller finishes the image. */
bool paint_map_picture(const struct map *map, struct box box, struct image *image,
                       struct fault *fault);
