/* Objects and collision shapes, to and from the wire. */
#pragma once

#include "client/result.h"
#include "wire/writer.h"

#include <isobake/map_edit.h>

/* A linked list of the objects. */
const isobake_object *result_objects(struct result *result, struct wire_list objects);

enum object_list { CHANGED_OBJECTS, NEW_OBJECTS, TILE_SHAPES };

/* Writes `objects`, or for a tile `shapes`, from a caller's array. It fails on their mistake. */
bool put_objects(struct wire_writer *out, enum object_list list, const isobake_object_def *objects,
                 size_t count, struct fault *fault);

/* Writes [x, y]. */
void put_point(struct wire_writer *out, const char *key, double x, double y);
