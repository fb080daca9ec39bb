#pragma once

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* Gives the heap array `items` room for `count` members, or leaves it as it was. Unlike
 * ARRAY_RESERVE it does not touch the new ones, which for a million would stall a frame. */
#define RESIZE(items, count) resize_array(&(items), count, sizeof *(items))

static inline bool resize_array(void *items_address, size_t count, size_t member_size) {
    void *items;
    memcpy(&items, items_address, sizeof items);
    items = reallocarray(items, count, member_size);
    if (items)
        memcpy(items_address, &items, sizeof items);
    return items != NULL;
}
