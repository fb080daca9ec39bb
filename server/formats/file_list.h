#pragma once

#include <stdbool.h>
#include <stddef.h>

/* A set of paths, in the order in which they were added. Zero is an empty one. */
struct file_list {
    char **paths;
    size_t count, capacity;
};

bool file_list_has(const struct file_list *list, const char *path);

/* Keeps a copy, unless the list has the path already. False without memory. */
bool file_list_add(struct file_list *list, const char *path);
void file_list_finish(struct file_list *list);
