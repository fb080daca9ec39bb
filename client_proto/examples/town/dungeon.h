/* A dungeon of rooms and corridors, which is made in memory. */
#pragma once

#include <isobake/client.h>

/* Gives it to the daemon as the map "dungeon". The same seed makes the same one. */
bool dungeon_send(isobake_client *client, uint32_t seed);
