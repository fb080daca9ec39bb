/* The frames that the client composes itself. */
#pragma once

#include "client/client_state.h"

/* Both take a view whose defaults are filled in, and fill the client's frame. update_frame() never
 * waits. await_frame() waits until the frame shows the map as it is now, or `wait_ms` is up. */
isobake_status update_frame(isobake_client *client, const isobake_view *view);
isobake_status await_frame(isobake_client *client, const isobake_view *view);

/* Call it before cancelling an update's request, so that the next update asks again and sends its
 * moves again. */
void update_interrupt(isobake_client *client);

/* Withdraws the watch, which would hold up the closing of the socket. */
void update_state_finish(isobake_client *client);
