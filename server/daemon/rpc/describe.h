/* Parts of a map, as replies show them. */
#pragma once

#include "engine/map/properties.h"
#include "wire/writer.h"

void write_properties(struct wire_writer *reply, const char *key,
                      const struct properties *properties);

/* As a member of the open map. */
void write_property(struct wire_writer *reply, const struct property *property);
