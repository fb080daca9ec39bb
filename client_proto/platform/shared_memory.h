/* Memory that this process writes and that other processes of the same user can map read-only. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct shared_memory {
    uint8_t *bytes; /* zeroed; a page takes up memory once it is written */
    size_t size;
    char path[48]; /* for the other process to open */
    int descriptor;
};

/* No other process can write or resize it, so none can make this one fault. */
bool shared_memory_init(struct shared_memory *memory, size_t size);
void shared_memory_finish(struct shared_memory *memory);
