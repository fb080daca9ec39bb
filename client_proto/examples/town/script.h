/* A play-through that checks each thing that it does. */
#pragma once

#include "game.h"

/* It saves to a temporary folder, not to the player's. `screenshot` may be null. */
bool script_run(struct game *game, const char *screenshot);
