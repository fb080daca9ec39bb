#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct listed_file {
    char *path;
    uint64_t path_hash;
    bool is_unusable;
    uint64_t version; /* a hash of the file's status when it was listed; 0 if it was absent */
};

/* A set of files, in the order in which they were added. Zero is an empty one. */
struct file_list {
    struct listed_file *items;
    size_t count, capacity;
};

/* Keeps a copy of the path, unless the list has it already. False without memory. */
bool file_list_add(struct file_list *list, const char *path);
void file_list_finish(struct file_list *list);

/* Whether any of the files was written, replaced, made or removed since it was listed. */
bool file_list_is_stale(const struct file_list *list);

/* Each does nothing, or gives false, for a null list or a path that it lacks. */
void file_list_note_unusable(struct file_list *list, const char *path);

/* Whether a file that exists now was usable when it was listed. */
bool file_list_had_whole(const struct file_list *list, const char *path);
