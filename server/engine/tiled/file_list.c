#include "engine/tiled/file_list.h"

#include "base/array.h"
#include "base/hash.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static uint64_t version_of(const char *path) {
    struct stat status;
    if (stat(path, &status))
        return 0;
    uint64_t hash = hash_with(hash_mix(status.st_ino), (uint64_t)status.st_size);
    hash = hash_with(hash, (uint64_t)status.st_ctim.tv_sec);
    return hash_with(hash, (uint64_t)status.st_ctim.tv_nsec);
}

bool file_list_add(struct file_list *list, const char *path) {
    for (size_t i = 0; i < list->count; i++)
        if (!strcmp(list->items[i].path, path))
            return true;
    char *copy = ARRAY_RESERVE(list->items, list->capacity, list->count + 1) ? strdup(path) : NULL;
    if (copy)
        list->items[list->count++] = (struct listed_file){copy, version_of(path)};
    return copy != NULL;
}

void file_list_finish(struct file_list *list) {
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i].path);
    free(list->items);
    *list = (struct file_list){0};
}

bool file_list_is_stale(const struct file_list *list) {
    for (size_t i = 0; i < list->count; i++)
        if (version_of(list->items[i].path) != list->items[i].version)
            return true;
    return false;
}
