/* Names and custom properties that a client gives to a part of a map. */
#pragma once

#include "engine/map/properties.h"
#include "wire/reader.h"

#include <isobake/grid.h>

enum { MAX_PROPERTY_DEPTH = 16 };

/* A string of UTF-8 without a NUL. `*text` keeps its value if `map` lacks the key. */
bool decode_plain_text(const wire_value *map, const char *key, struct text *text,
                       struct fault *fault);

/* Adds the optional `properties` of `map` to `out`, except those whose value is nil. The caller
 * finishes `out`, even on failure. */
bool decode_properties(const wire_value *map, struct properties *out, struct fault *fault);

/* Two finite numbers in a list. */
bool decode_point(const wire_value *value, const char *name, isobake_point *point,
                  struct fault *fault);
