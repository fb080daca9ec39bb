#pragma once

#include "engine/map/map_def.h"
#include "wire/writer.h"

/* Writes a map's `warnings` and `warnings_omitted`. */
void encode_warnings(struct wire_writer *reply, const struct map_def *def);
