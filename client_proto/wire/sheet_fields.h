/* The fields that say how an image is cut into frames: `anchor`, `frame_width`, `frame_height`,
 * `facings` and `animations`. */
#pragma once

#include "geometry/sprite_sheet.h"
#include "wire/reader.h"
#include "wire/writer.h"

/* Fills and prepares a zeroed sheet from members of `map`, for an image of that size. Finish the
 * sheet even if this fails. */
bool sheet_decode(const wire_value *map, int32_t w, int32_t h, struct sprite_sheet *sheet,
                  struct fault *fault);

/* Adds a prepared sheet's fields to the open map. */
void sheet_encode(struct wire_writer *out, const struct sprite_sheet *sheet);
