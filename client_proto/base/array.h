#pragma once

#include <stdbool.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Makes the heap array `items` hold at least `needed` members, zeroing the new ones. On failure it
 * is as it was. `capacity` is a size_t. */
#define ARRAY_RESERVE(items, capacity, needed)                                                     \
    ((size_t)(needed) <= (capacity) || array_grow(&(items), &(capacity), needed, sizeof *(items)))

bool array_grow(void *items_address, size_t *capacity, size_t needed, size_t member_size);
