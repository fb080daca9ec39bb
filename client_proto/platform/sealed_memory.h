/* Reading memory that another process shares, without trusting that process. */
#pragma once

#include "base/text.h"

#include <stdint.h>

/* A descriptor for the caller to close, or -1. The path must be /proc/PID/fd/N and lead to a
 * regular file, so that the other process cannot name just any file, nor a device or a pipe. */
int sealed_memory_open(struct text given);

/* Maps `size` bytes read-only. Null unless they are there and sealed against shrinking, since
 * memory that shrinks would end this process with SIGBUS. */
const uint8_t *sealed_memory_map(int descriptor, int64_t size);
void sealed_memory_unmap(const uint8_t *bytes, size_t size);
