/* The height of the ground under a sprite. */
#pragma once

#include "engine/map/map_terrain.h"
#include "engine/sprites/sprite.h"

/* In world pixels. A sprite no larger than a tile stands on the ground under its centre, and any
 * other on the highest of that and the ground at its corners. */
int32_t sprite_elevation(const isobake_terrain *terrain, const struct sprite *sprite);

/* The index holds sprites as if the ground were at height 0. This is the box to query it with, to
 * find every sprite that shows in `box` on the real ground. */
struct box sprite_search_box(const isobake_terrain *terrain, struct box box);
