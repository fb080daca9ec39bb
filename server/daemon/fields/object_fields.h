/* Objects and collision shapes in replies. */
#pragma once

#include "daemon/rpc/call.h"
#include "engine/map/object_shape.h"

/* Adds the object's fields to the open map, but for its layer. */
void encode_object(struct wire_writer *reply, const struct map_def *def,
                   const struct map_object *object, const struct grid_shape *placed);

/* `properties`: an object's own, and those of its tile that it does not override. Either may be
 * null. */
void encode_merged_properties(struct wire_writer *reply, const struct tile *tile,
                              const struct map_object *object);
