/* A view's light, fog, tints and actors. Each borrows from the request. */
#pragma once

#include "daemon/rpc/call.h"

enum { VIEW_MAX_ACTORS = 16384 };

/* `tints`, which every view takes, since those of whole layers are baked. */
bool decode_tints(struct call *call, const struct map_entry *entry, struct view_effects *effects);

/* The rest, for a view that the daemon paints or picks in: `light`, `fog`, `reveal` and `actors`.
 */
bool decode_effects(struct call *call, const struct map_entry *entry, struct view_request *view);

/* `left_out`, if any actor was. */
void encode_left_out(struct wire_writer *reply, const struct view_request *view);
