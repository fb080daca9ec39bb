/* The mouse and the keys. */
#pragma once

#include "game.h"

/* Zero it to start. */
struct input {
    bool quit;
    bool striking, leading; /* the buttons for those are down */
    unsigned arrows;        /* a bit for each that is down */
    isobake_point pointer;
    struct goal goal; /* the last that the pointer gave */
};

/* Takes SDL's events, and acts on them and on what is held down. */
void input_handle(struct input *input, struct game *game);
