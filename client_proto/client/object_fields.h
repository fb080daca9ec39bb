/* Objects and collision shapes, to and from the wire. */
#pragma once

#include "client/result.h"
#include "wire/writer.h"

#include <isobake/map_edit.h>

/* Reads a reply's objects into a linked list. */
const isobake_object *result_objects(struct result *result, struct wire_list objects);

enum object_list { CHANGED_OBJECTS, NEW_OBJECTS, TILE_SHAPES };

/* Writes a caller's array as the member `objects`, or for TILE_SHAPES as `shapes`. Fails if the
 * array is malformed. */
bool put_objects(struct wire_writer *out, enum object_list list, const isobake_object_def *objects,
                 size_t count, struct fault *fault);

/* Writes [x, y]. */
void put_point(struct wire_writer *out, const char *key, double x, double y);
