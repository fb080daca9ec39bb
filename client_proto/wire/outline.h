#pragma once

#include "wire/fault.h"

#include <stdint.h>

/* Checks that `bytes` are exactly one msgpack value within the protocol's limits on nesting and on
 * the number of values. msgpack-c allocates by the counts that a message declares, so without this
 * five bytes could ask for 256 GiB. */
bool wire_check_outline(const uint8_t *bytes, size_t size, struct fault *fault);
