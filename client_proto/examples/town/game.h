/* Joins the world, the daemon and the window. Once it is open, nothing waits for the daemon. */
#pragma once

#include "minimap.h"
#include "scene.h"

#include <isobake/sdl2.h>

struct game {
    SDL_Window *window;
    isobake_sdl2 sdl;
    isobake_client *client;
    const isobake_frame *frame;
    const char *save_folder;
    struct world world;
    struct scene scene;
    struct minimap minimap;
};

/* `game` must stay where it is. Call game_close() even if this fails. */
bool game_open(struct game *game, const char *save_folder);
void game_close(struct game *game);

/* Moves the world on, and composes its frame. */
void game_step(struct game *game, int step_ms);

/* It does not present. */
bool game_draw(struct game *game);
