/* Capital letters of 5 by 7 dots, so that the game needs no library for text. */
#pragma once

#include <SDL.h>

enum { FONT_ADVANCE = 6, FONT_HEIGHT = 7 }; /* in dots */

#define FONT_HEART "@"

/* Each dot is `size` pixels square. The text has a shadow. */
void font_draw(SDL_Renderer *renderer, int x, int y, int size, SDL_Color color, const char *text);
