#pragma once

#include "client/client_state.h"

/* Brings the map that was asked about up to date. A malformed reply leaves it as it was. */
bool read_scenery(isobake_client *client, struct reply *reply, void *result, struct fault *fault);
