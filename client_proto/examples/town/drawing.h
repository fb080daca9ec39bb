/* All that it takes to draw a frame with SDL2. */
#pragma once

#include <isobake/sprites.h>

#include <SDL.h>

/* The client's `upload` and `release`. Their context is the renderer. */
bool upload_texture(void *renderer, isobake_picture *picture);
void release_texture(void *renderer, isobake_picture *picture);

void draw_frame(SDL_Renderer *renderer, const isobake_frame *frame);

/* What was drawn and is not presented yet, as a BMP file. */
bool save_screenshot(SDL_Renderer *renderer, const char *path);
