/* Heights as requests give them: in units, which the same request's `height_scale` makes pixels. */
#pragma once

#include "wire/reader.h"

/* The `heights` of a whole map of `width` by `height` tiles, for the caller to free even on
 * failure. Null if the request has none. */
bool heights_from_request(const wire_value *request, int32_t width, int32_t height,
                          int16_t **pixels, struct fault *fault);
