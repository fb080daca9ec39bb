/* A daemon's shared memory, mapped for reading. */
#pragma once

#include "wire/reader.h"

/* Zeroed when nothing is mapped. */
struct shm_mapping {
    const uint8_t *bytes;
    size_t size;
    int64_t id;
};

/* Maps the memory that a reply's `shm` describes. Fails unless it is sealed and starts with `id`.
 */
bool shm_mapping_init(struct shm_mapping *mapping, const wire_value *description,
                      struct fault *fault);
void shm_mapping_finish(struct shm_mapping *mapping);
