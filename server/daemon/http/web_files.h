/* The viewer's files. They are read once, so no request ever reaches the file system. */
#pragma once

#include "base/fault.h"
#include "base/text.h"
#include "util/blob.h"

struct web_file {
    char *path; /* in a URL */
    const char *type;
    struct blob contents;
};

/* Zero it to start. */
struct web_files {
    struct web_file *items;
    size_t count, capacity;
};

/* Looks beside the program, as installed or as built. Finding nothing is no error. */
bool web_files_load(struct web_files *files, struct fault *fault);
void web_files_finish(struct web_files *files);

struct web_file *web_files_find(const struct web_files *files, struct text path);
