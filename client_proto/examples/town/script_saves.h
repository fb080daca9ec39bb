/* The part of the script that spoils a saved game in many ways. */
#pragma once

#include "world.h"

/* The folder must hold a good save, and holds it again afterwards. True if each bad one was
 * refused for the right reason, and left the world as it was. */
bool script_bad_saves(struct world *world, const char *folder);
