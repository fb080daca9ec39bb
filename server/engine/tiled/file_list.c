#include "engine/tiled/file_list.h"

#include "base/array.h"
#include "base/hash.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <xxhash.h>

static uint64_t version_of(const char *path) {
    struct stat status;
    if (stat(path, &status))
        return 0;
    uint64_t hash = hash_with(hash_mix(status.st_ino), (uint64_t)status.st_size);
    hash = hash_with(hash, (uint64_t)status.st_ctim.tv_sec);
    return hash_with(hash, (uint64_t)status.st_ctim.tv_nsec);
}

static uint64_t hash_of(const char *path) {
    return XXH3_64bits(path, strlen(path));
}

static struct listed_file *find(const struct file_list *list, const char *path) {
    uint64_t hash = hash_of(path);
    for (size_t i = list ? list->count : 0; i-- > 0;)
        if (list->items[i].path_hash == hash && !strcmp(list->items[i].path, path))
            return &list->items[i];
    return NULL;
}

bool file_list_add(struct file_list *list, const char *path) {
    if (find(list, path))
        return true;
    char *copy = ARRAY_RESERVE(list->items, list->capacity, list->count + 1) ? strdup(path) : NULL;
    if (copy)
        list->items[list->count++] =
            (struct listed_file){copy, hash_of(path), .version = version_of(path)};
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

void file_list_note_unusable(struct file_list *list, const char *path) {
    struct listed_file *file = find(list, path);
    if (file)
        file->is_unusable = true;
}

bool file_list_had_whole(const struct file_list *list, const char *path) {
    const struct listed_file *file = find(list, path);
    return file && !file->is_unusable && version_of(path);
}
