#include "formats/file_list.h"

#include "base/array.h"

#include <stdlib.h>
#include <string.h>

bool file_list_has(const struct file_list *list, const char *path) {
    for (size_t i = 0; i < list->count; i++)
        if (!strcmp(list->paths[i], path))
            return true;
    return false;
}

bool file_list_add(struct file_list *list, const char *path) {
    if (file_list_has(list, path))
        return true;
    char *copy = ARRAY_RESERVE(list->paths, list->capacity, list->count + 1) ? strdup(path) : NULL;
    if (copy)
        list->paths[list->count++] = copy;
    return copy != NULL;
}

void file_list_finish(struct file_list *list) {
    for (size_t i = 0; i < list->count; i++)
        free(list->paths[i]);
    free(list->paths);
    *list = (struct file_list){0};
}
