/* The bulk of a file, a layer's cells or an embedded image, turned into bytes as the text streams
 * past. A cell that is written as a number becomes the four bytes that base64 would have given. */
#pragma once

#include "base/fault.h"
#include "base/text.h"

#include <stdint.h>

/* Zero is an empty one. */
struct payload {
    uint8_t *bytes;
    size_t size, capacity;
    uint64_t partial; /* the bits or the digits that make no whole byte or number yet */
    unsigned partial_length;
    bool number_ended; /* by a space, so that no digit may follow */
};

void payload_finish(struct payload *payload);

/* Text may be cut anywhere between calls. */
bool payload_add_base64(struct payload *payload, struct text text, struct fault *fault);
bool payload_add_csv(struct payload *payload, struct text text, struct fault *fault);
bool payload_end_csv(struct payload *payload, struct fault *fault);

/* Adds one whole number. */
bool payload_add_cell(struct payload *payload, struct text number, struct fault *fault);
