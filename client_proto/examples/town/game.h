/* The loop that joins the town, the daemon and the window. It never waits for the daemon. */
#pragma once

#include "drawing.h"
#include "town.h"

struct game {
    SDL_Renderer *renderer;
    isobake_client *client;
    struct town *town;
    isobake_camera camera;
    isobake_view view;
    const isobake_frame *frame;
    bool frame_is_new, over;
    int dragged; /* pixels since the button went down */

    /* Requests in flight, each with the place for its result. */
    isobake_ticket sending, picking, routing;
    isobake_picked picked;
    bool pick_digs;
    isobake_path path;
    isobake_tile route[MAX_ROUTE];
};

/* Takes the input, moves everyone and draws, but does not present. */
void game_step(struct game *game, double seconds);

/* Plays by itself, and checks that each thing it does has its effect. `screenshot` may be null. */
bool script_run(struct game *game, const char *screenshot);
