#pragma once

#include "client/client_state.h"

/* The part of the cache's budget for images that no sprite shows yet. */
static inline size_t preload_bytes(const struct picture_cache *cache) {
    return cache->budget / 8;
}

/* The next two send a request about the map that is shown, and never wait. They give
 * ISOBAKE_PENDING or a failure. */

/* Asks for what the composer's last frame lacks, and sends the view's moves. `choices` is the hash
 * to keep in struct known_map. */
isobake_status ask_for_scenery(isobake_client *client, const isobake_view *view, uint64_t choices);
/* Asks the daemon to reply when the map or its sprites change. */
isobake_status open_watch(isobake_client *client);
