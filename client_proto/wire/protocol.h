/* Figures of the protocol that both ends must know. */
#pragma once

#include <stdint.h>

enum {
    PROTOCOL_VERSION = 1,
    PROTOCOL_MAX_REQUEST_BYTES = 80 << 20,
    PROTOCOL_MAX_DEPTH = 24,
    PROTOCOL_MAX_VALUES = 20 << 20,
    PROTOCOL_MAX_KEYS = 1 << 14, /* of one map, since finding one is a scan */
    PROTOCOL_MAX_VIEWPORT = 8192,
    PROTOCOL_MAX_NAME = 255,
    PROTOCOL_MAX_LEVEL = 6,
};

#define PROTOCOL_MIN_ZOOM (1.0 / (1 << PROTOCOL_MAX_LEVEL))
#define PROTOCOL_MAX_ZOOM 8.0

/* Integers on the wire fit a double, so that JavaScript reads them exactly. */
#define PROTOCOL_MAX_INTEGER ((INT64_C(1) << 53) - 1)
