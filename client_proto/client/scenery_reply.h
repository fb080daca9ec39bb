#pragma once

#include "client/client_state.h"

/* Applies a `scenery` reply to what the client holds of the map. A malformed one leaves the map as
 * it was. */
bool read_scenery(isobake_client *client, struct reply *reply, void *result, struct fault *fault);
