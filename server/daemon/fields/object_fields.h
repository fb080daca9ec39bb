/* Objects and collision shapes in requests and replies. */
#pragma once

#include "daemon/rpc/call.h"
#include "engine/map/object_shape.h"
#include "engine/map/object_write.h"

/* Zero is an empty list. The items are on the heap, and point into the task's memory. */
struct object_writes {
    struct object_write *items;
    size_t count, capacity;
};

/* Appends the members of `list`, each decoded over a copy of `model`. They need no id if `model`
 * has a layer's index. */
bool decode_object_writes(struct task *task, struct wire_list list,
                          const struct object_write *model, struct object_writes *writes);
void object_writes_finish(struct task *task, struct object_writes *writes);

bool decode_shape_kind(const wire_value *value, enum shape_kind *kind, struct fault *fault);

/* Adds the object's fields to the open map, except its layer. */
void encode_object(struct wire_writer *reply, const struct map_def *def,
                   const struct map_object *object, const struct grid_shape *placed);

/* Writes `properties`: an object's own, and those of its tile that it does not override. Either may
 * be null. */
void encode_merged_properties(struct wire_writer *reply, const struct tile *tile,
                              const struct map_object *object);
