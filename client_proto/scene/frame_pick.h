/* What lies under a point of the last frame, as the daemon's `pick` would answer it. */
#pragma once

#include "scene/composer.h"

#include <isobake/queries.h>

/* Fails with ISOBAKE_STALE if there is no frame, or the terrain under the point is not held. */
bool frame_pick(struct composer *composer, isobake_point screen, isobake_picked *picked,
                struct fault *fault);
