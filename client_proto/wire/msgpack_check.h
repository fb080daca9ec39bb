#pragma once

#include "base/fault.h"
#include "base/text.h"

#include <stdint.h>

/* Checks that `bytes` are exactly one msgpack value within the protocol's limits on nesting and on
 * the numbers of values and keys. msgpack-c allocates by the counts that a message declares, so
 * without this five bytes could ask for 256 GiB. */
bool wire_check_msgpack(const uint8_t *bytes, size_t size, struct fault *fault);

/* Finds the string under `key` in a msgpack map, without unpacking it. The bytes need not have been
 * checked. Gives empty text if there is none. It takes one pass, and allocates nothing. */
struct text wire_peek_text(const uint8_t *bytes, size_t size, const char *key);
