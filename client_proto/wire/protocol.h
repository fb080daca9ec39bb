/* Figures of the protocol that both ends must know. */
#pragma once

#include "base/limits.h"

enum {
    PROTOCOL_VERSION = 1,
    PROTOCOL_MAX_REQUEST_BYTES = 80 << 20,
    PROTOCOL_MAX_DEPTH = 24,
    PROTOCOL_MAX_VALUES = MAX_REQUEST_VALUES,
    PROTOCOL_MAX_KEYS = 1 << 14, /* of one msgpack map, since finding a key is a scan */
};
