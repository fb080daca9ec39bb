/* A function of the game that fails returns false, and SDL_GetError() then says why. */
#pragma once

#include <isobake/client.h>

#include <SDL.h>

#define FAIL(...) (SDL_SetError(__VA_ARGS__), false)

/* For the result of a call to the daemon. */
static inline bool succeeded(const isobake_client *client, isobake_status status) {
    return status == ISOBAKE_OK || FAIL("%s", isobake_message(client));
}
