#include "base/array.h"

#include <stdlib.h>
#include <string.h>

bool array_grow(void *items_address, size_t *capacity, size_t needed, size_t member_size) {
    size_t grown = *capacity ? *capacity * 2 : 8;
    if (grown < needed)
        grown = needed;
    char *items;
    memcpy(&items, items_address, sizeof items);
    items = reallocarray(items, grown, member_size);
    if (!items)
        return false;
    memset(items + *capacity * member_size, 0, (grown - *capacity) * member_size);
    memcpy(items_address, &items, sizeof items);
    *capacity = grown;
    return true;
}
