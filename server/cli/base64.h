#pragma once

#include "wire/text.h"

#include <stdint.h>

static inline size_t base64_size(size_t bytes) {
    return (bytes + 2) / 3 * 4;
}

/* Writes base64_size(size) characters, and no terminator. */
void base64_encode(const uint8_t *bytes, size_t size, char *text);

/* `bytes` has room for as many as the text has characters. The padding may be missing. */
bool base64_decode(struct text text, uint8_t *bytes, size_t *size);
