/* Limits that the geometry, the engine and the wire share. */
#pragma once

#include <stdint.h>

enum {
    MAX_VIEWPORT_SIDE = 8192, /* in pixels */
    MAX_NAME_BYTES = 255,     /* of a map, a sprite or an image */
    MAX_LEVEL = 6,
    MAX_REQUEST_VALUES = 20 << 20,
};

#define MIN_ZOOM (1.0 / (1 << MAX_LEVEL))
#define MAX_ZOOM 8.0

/* Ids, stamps and counters fit a double, so that JavaScript reads them exactly. */
#define MAX_SAFE_INTEGER ((INT64_C(1) << 53) - 1)
