/* A daemon's shared memory, mapped for reading. */
#pragma once

#include "wire/reader.h"

/* Zeroed when nothing is mapped. */
struct region {
    const uint8_t *bytes;
    size_t size;
    int64_t id;
};

/* Maps what a reply's `shm` describes, if it really is that sealed memory. */
bool region_init(struct region *region, const wire_value *description, struct fault *fault);
void region_finish(struct region *region);
