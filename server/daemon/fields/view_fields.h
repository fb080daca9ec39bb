/* The fields of a request that say what a client is looking at, and the matching fields of its
 * reply. */
#pragma once

#include "daemon/rpc/call.h"

/* The view of a request that gives none of the fields. */
static inline struct view_request default_view(void) {
    return (struct view_request){.zoom = 1, .w = 390, .h = 844};
}

/* Returns the view's map, or null on failure. */
const struct map_entry *decode_view(struct call *call, struct view_request *view);
void encode_view(struct wire_writer *reply, const struct view *view);
