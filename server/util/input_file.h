#pragma once

#include "base/fault.h"

/* Reads a file, a pipe, or standard input for "-", up to its end. The caller frees `*bytes`, which
 * is null on failure. */
bool input_file_read(const char *path, size_t max_size, char **bytes, size_t *size,
                     struct fault *fault);
