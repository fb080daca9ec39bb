/* Adds, changes and removes the objects of a draft. The time grows with the objects that the map
 * has. After a failure the draft must be dropped. */
#pragma once

#include "engine/map/map.h"
#include "engine/map/object_write.h"
#include "util/budget.h"

enum { MAP_MAX_OBJECTS = BUDGET(20) }; /* that an edit may leave on a map */

/* It stops with `too_large` once the new objects and their art take more than `room` bytes. */
bool map_put_objects(struct map *draft, const struct object_write *writes, size_t count,
                     size_t room, struct fault *fault);

/* An unknown id is an error only if the map can never have had it, so that a request can safely be
 * sent twice. */
bool map_drop_objects(struct map *draft, const uint32_t *ids, size_t count, struct fault *fault);
