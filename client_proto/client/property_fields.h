/* Custom properties, to and from the wire. */
#pragma once

#include "client/result.h"
#include "wire/writer.h"

/* The map's member `properties`, which may be missing. */
isobake_properties result_properties(struct result *result, const wire_value *map);

/* Writes `properties` unless there are none. It fails on a caller's mistake. */
bool put_properties(struct wire_writer *out, isobake_properties properties, struct fault *fault);
