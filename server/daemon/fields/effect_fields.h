/* A view's light, fog, tints and actors. Each borrows from the request. */
#pragma once

#include "daemon/rpc/call.h"

enum { VIEW_MAX_ACTORS = 16384 };

/* Reads `tints`. Every view takes them, since the tints of whole layers are baked into chunks. */
bool decode_tints(struct call *call, const struct map_entry *entry, struct view_effects *effects);

/* Reads `light`, `fog`, `reveal` and `actors`, for a view that the daemon paints or picks in. */
bool decode_effects(struct call *call, const struct map_entry *entry, struct view_request *view);

/* Writes `left_out`, if any actor was left out. */
void encode_left_out(struct wire_writer *reply, const struct view_request *view);
