/* The frames that the client composes itself. */
#pragma once

#include "client/client_state.h"

/* Both take a view whose defaults are filled in, and fill the client's frame. The first never
 * waits. The second waits until the frame shows the map as it is now, or `wait_ms` is up. */
isobake_status update_frame(isobake_client *client, const isobake_view *view);
isobake_status await_frame(isobake_client *client, const isobake_view *view);

/* Before the request in flight is cancelled: has the next update ask for all of it again. */
void update_interrupt(isobake_client *client);

/* Withdraws the watch, which would hold up the closing of the socket. */
void update_state_finish(isobake_client *client);
