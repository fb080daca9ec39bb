/* A small picture of the level, which the daemon renders once, under the level's fog. */
#pragma once

#include "world.h"

#include <SDL.h>

enum { MINIMAP_W = 216, MINIMAP_H = 112 };

struct minimap {
    SDL_Color pictures[LEVELS][MINIMAP_H][MINIMAP_W];
    SDL_Texture *texture; /* of the hero's level, with its fog */
    uint64_t looks;       /* the world's, when that was made */
};

/* Call minimap_finish() even if this fails. */
bool minimap_init(struct minimap *minimap, const struct world *world, SDL_Renderer *renderer);
void minimap_finish(struct minimap *minimap);

void minimap_draw(struct minimap *minimap, const struct world *world, SDL_Renderer *renderer,
                  int left, int top);
