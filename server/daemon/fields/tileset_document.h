/* Decodes a tileset that a request gives. */
#pragma once

#include "engine/tiled/document.h"
#include "wire/reader.h"

/* Returns a document for the caller to destroy. Null on failure. Later messages about it start with
 * `name`. */
struct document *decode_tileset(const wire_value *fields, const char *name, struct fault *fault);
