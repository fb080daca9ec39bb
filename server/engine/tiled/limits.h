/* What one map may ask of the loader. docs/maps.md lists these. */
#pragma once

#include "util/budget.h"

enum {
    TILED_MAX_FILE_BYTES = 1 << 30,
    TILED_MAX_DOCUMENT_BYTES = 1 << 29, /* of all parsed files, without their payloads */
    TILED_MAX_TEXT_BYTES = 1 << 23,     /* of one name or value */
    TILED_MAX_DEPTH = 128,
    TILED_MAX_CELLS = BUDGET(28), /* of all layers */
    TILED_MAX_COORDINATE = 1 << 28,
    TILED_MAX_PIXELS = BUDGET(28),      /* of all images */
    TILED_MAX_TILE_PIXELS = BUDGET(29), /* of all tiles and frames, as drawn */
    TILED_MAX_PROPERTY_BYTES = BUDGET(28),
};
