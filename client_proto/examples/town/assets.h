/* The game's files, which the build puts in a folder beside the program. */
#pragma once

#include <isobake/client.h>

#include <SDL.h>

enum { MAX_PATH_BYTES = 4096 };

/* Writes the path of something that lies beside the program. */
void asset_path(char path[MAX_PATH_BYTES], const char *relative);

/* Reads town-data/NAME.png. Its `data` is null on failure, and else goes to asset_free(). */
isobake_bytes asset_load_png(const char *name);
void asset_free(isobake_bytes bytes);
