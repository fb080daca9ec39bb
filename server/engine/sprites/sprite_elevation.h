/* How high the ground holds a sprite. */
#pragma once

#include "engine/map/map_terrain.h"
#include "engine/sprites/sprite.h"

/* In world pixels. A sprite no larger than a tile stands on the ground under its centre, and any
 * other on the highest of that and the ground at its corners. */
int32_t sprite_elevation(const isobake_terrain *terrain, const struct sprite *sprite);

/* A box that meets the place on level ground of every sprite that shows in `box`. */
struct box sprite_search_box(const isobake_terrain *terrain, struct box box);
