/* The saved game: one file, SAVE_FILE, in a folder. The maps are not in it. */
#pragma once

#include "world.h"

#define SAVE_FILE "town.save"

/* If this fails, an earlier save stays whole. */
bool save_write(const struct world *world, const char *folder);

/* If this fails, the world stays as it was. */
bool save_read(struct world *world, const char *folder);
