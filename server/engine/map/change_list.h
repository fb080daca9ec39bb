/* Where in the world one edit changed pixels: a box for each cluster of changes, so that scattered
 * tiles are repainted one by one, and not with all that lies between them. */
#pragma once

#include "geometry/box.h"

#include <stddef.h>

enum { CHANGE_LIST_LENGTH = 256 };

/* Zero is an empty list. */
struct change_list {
    struct box bounds; /* of all the changes */
    size_t count;
    struct box boxes[CHANGE_LIST_LENGTH]; /* which may overlap */
};

/* A list that is full becomes the one box around everything. */
void change_list_add(struct change_list *list, struct box box);
