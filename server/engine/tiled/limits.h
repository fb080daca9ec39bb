/* What one map may ask of the loader. docs/maps.md lists these. */
#pragma once

#include "geometry/box.h"
#include "util/budget.h"

#include <stddef.h>

enum {
    TILED_MAX_FILE_BYTES = 1 << 30,
    TILED_MAX_DOCUMENT_BYTES = 1 << 29, /* of all parsed files, without their payloads */
    TILED_MAX_TEXT_BYTES = 1 << 23,     /* of one name or value */
    TILED_MAX_DEPTH = 128,
    TILED_MAX_CELLS = BUDGET(28), /* of all layers */
    TILED_MAX_COORDINATE = 1 << 28,
    TILED_MAX_PIXELS = BUDGET(28),      /* of all images */
    TILED_MAX_ART_PIXELS = BUDGET(28),  /* of image layers and stretched or turned tile objects */
    TILED_MAX_TILE_PIXELS = BUDGET(29), /* of all tiles and frames, as drawn */
    TILED_MAX_FRAMES = 4096,
    TILED_MAX_PROPERTIES = 4096, /* of one map, layer, tile or object */
    TILED_MAX_PROPERTY_BYTES = BUDGET(28),
};

/* What a picture counts for against the budgets. Thin art is mostly padding and masks. */
static inline size_t budget_pixels(int64_t w, int64_t h) {
    const int64_t least = 32;
    return (size_t)(max64(w, least) * max64(h, least));
}
