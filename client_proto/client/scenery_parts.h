/* The pictures and lists of a `scenery` reply. Stamps name them by their content, so they can go
 * into the cache before the rest of the reply has been checked. */
#pragma once

#include "client/reply.h"
#include "scene/picture_cache.h"

/* Adds them to the cache. False if the reply is malformed. A part that cannot be kept sets
 * `trouble` instead, and the others are still added. */
bool add_scenery_parts(struct picture_cache *cache, const struct reply *reply,
                       struct fault *trouble, struct fault *fault);
