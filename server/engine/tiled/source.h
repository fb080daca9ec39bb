/* Finds and opens the files that a map is made of. */
#pragma once

#include "base/fault.h"
#include "engine/tiled/file_list.h"

#include <limits.h>

/* Where files may come from. */
struct sources {
    char root[PATH_MAX]; /* with a last slash; empty if they may come from anywhere */
    struct file_list *files;
    bool has_no_files; /* the map came from a client, so it may name none */
};

bool sources_init(struct sources *sources, const char *root, struct file_list *files,
                  struct fault *fault);

/* The path that `name` means in the file at `referrer`, or the path of the map `name` if `referrer`
 * is null. */
bool source_locate(const struct sources *sources, const char *referrer, const char *name,
                   char path[PATH_MAX], struct fault *fault);

/* How messages name a located file. */
const char *source_name(const struct sources *sources, const char *path);

/* Opens a located file, which must be a regular one. */
bool source_open(const struct sources *sources, const char *path, int *descriptor, size_t *size,
                 struct fault *fault);

/* Fills the buffer, unless the file ends first. */
bool source_read(int descriptor, void *buffer, size_t capacity, size_t *size, struct fault *fault);
