/* Messages as JSON, for people and scripts. JSON has no bin, so {"$base64": TEXT} stands for one.
 * In a request, {"$file": PATH} stands for a bin with that file's bytes. */
#pragma once

#include "wire/reader.h"
#include "wire/writer.h"

#include <stdio.h>

bool json_to_message(struct text json, struct wire_writer *message, struct fault *fault);

struct json_style {
    bool indented;
    bool bin_as_size; /* {"$size": BYTES} */
};

/* Prints the value and a newline. A number that is not finite is shown as null. */
bool json_print(FILE *out, const wire_value *value, struct json_style style, struct fault *fault);
