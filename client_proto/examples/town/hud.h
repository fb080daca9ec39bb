/* What is drawn over the world: health, gold, the minimap, the latest message, and for a player who
 * waits, the keys. */
#pragma once

#include "minimap.h"

void hud_draw(SDL_Renderer *renderer, const struct world *world, struct minimap *minimap);
