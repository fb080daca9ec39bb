/* Draws a client's frame at zoom 1 in the plainest way, as a game would. The client must keep its
 * pixels. */
#pragma once

#include "engine/map/image.h"

#include <isobake/client.h>

/* From `blits` and `sprites`, or from `batches` if there are any. The screen starts clear. */
void draw_frame_plainly(const isobake_frame *frame, const struct image *screen);

/* Runs a game's loop until the frame is complete and shows at least that revision. */
const isobake_frame *update_until_complete(isobake_client *client, const isobake_view *view,
                                           int64_t revision);

/* The greatest difference in any channel from what the daemon renders for the view. */
int difference_from_render(isobake_client *client, const isobake_view *view,
                           const struct image *screen);
