/* A caller's isobake_view, as the fields of a request. */
#pragma once

#include "base/fault.h"
#include "scene/picture_cache.h"
#include "wire/writer.h"

#include <isobake/client.h>

/* Copies a caller's view, and fills in its zoom and viewport. */
bool view_copy_with_defaults(isobake_view *view, const isobake_view *given, struct fault *fault);

/* Writes a list of names that ends with a null. If `names` is null, it writes nothing. */
void put_layer_names(struct wire_writer *out, const char *key, const char *const *names);

/* Writes the members that every operation with a view takes. */
void view_put(struct wire_writer *out, const isobake_view *view);

/* Writes `have`: the stamps that the cache holds. */
void put_held_stamps(struct wire_writer *out, const struct picture_cache *cache);

/* Writes `format` and `quality`, for operations that return pixels. */
void view_put_format(struct wire_writer *out, const isobake_view *view);
