#pragma once

#include "base/hash.h"

#include <stddef.h>

/* Folds a name or a short key into a hash. The client library does not link xxHash. */
static inline uint64_t hash_short_text(uint64_t hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        hash = hash_with(hash, ((const uint8_t *)bytes)[i]);
    return hash_with(hash, size);
}
