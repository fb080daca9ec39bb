/* Paints palette tiles straight from their corners' heights. No two slopes need be alike, so unlike
 * level tiles they have no art. */
#pragma once

#include "engine/map/layer_walk.h"
#include "engine/raster/painter.h"

/* Paints a layer over the painter's clip. The target's top left pixel is (left, top) in the world.
 */
void slopes_paint(struct painter *painter, const struct layer_walk *walk, int64_t left,
                  int64_t top);
