/* The town's pictures, which are drawn from a few ovals. */
#pragma once

#include <isobake/sprites.h>

#define ART_TREE "tree"

enum { ART_PLAYER_COAT = 4 }; /* those below it are the walkers' */

/* The name of an image. */
const char *art_walker(int coat, bool striding);

/* Uploads them all, without waiting. */
void art_send(isobake_client *client, const char *map);
