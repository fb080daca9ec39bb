/* Custom properties, to and from the wire. */
#pragma once

#include "client/result.h"
#include "wire/writer.h"

/* Reads the member `properties` of a msgpack map, which may lack it. */
isobake_properties result_properties(struct result *result, const wire_value *map);

/* Writes `properties` unless there are none. Fails if one is malformed. */
bool put_properties(struct wire_writer *out, isobake_properties properties, struct fault *fault);
