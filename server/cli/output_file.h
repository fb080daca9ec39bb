/* Writes a file whole or not at all: under another name at first, which is renamed at the end.
 * A pipe or a device cannot be replaced and is written directly, as is "-", standard output. */
#pragma once

#include "base/fault.h"

#include <limits.h>

struct output_file {
    const char *name; /* borrowed from the caller */
    int descriptor;
    char target[PATH_MAX]; /* with links followed */
    char draft[PATH_MAX];  /* the temporary name; empty when writing directly */
};

bool output_file_is_direct(const char *path);

/* After success, either commit the file or discard it. */
bool output_file_open(struct output_file *file, const char *path, struct fault *fault);
bool output_file_write(struct output_file *file, const void *bytes, size_t size,
                       struct fault *fault);

/* On failure the file is discarded, and what was at the path stays. */
bool output_file_commit(struct output_file *file, struct fault *fault);
void output_file_discard(struct output_file *file);

/* Opens, writes and commits in one call. */
bool output_file_save(const char *path, const void *bytes, size_t size, struct fault *fault);
