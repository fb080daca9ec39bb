/* What one map may ask of the loader. docs/maps.md lists these. */
#pragma once

#include "util/budget.h"

enum {
    TILED_MAX_FILE_BYTES = 1 << 30,
    TILED_MAX_DOCUMENT_BYTES = 1 << 29, /* of all parsed files, without their payloads */
    TILED_MAX_TEXT_BYTES = 1 << 23,     /* of one name or value */
    TILED_MAX_DEPTH = 128,
    TILED_MAX_CELLS = BUDGET(28), /* of all layers */
    TILED_MAX_SIDE = 1 << 19,     /* in cells; times any tile size, it still fits 32 bits */
    TILED_MAX_COORDINATE = 1 << 28,
    TILED_MAX_IMAGE_PIXELS = BUDGET(27), /* of one image */
    TILED_MAX_TILES = BUDGET(19),        /* and frames of animations, used or not */
    TILED_MAX_NESTING = 8,               /* of maps that are used as images */
    TILED_MAX_MAP_PIXELS = BUDGET(28),   /* of all such maps */
    /* Unused images are read during the load if together they have no more pixels than this. */
    TILED_MAX_SPARE_PIXELS = BUDGET(23),
    TILED_MAX_PROPERTY_BYTES = BUDGET(28),
};
