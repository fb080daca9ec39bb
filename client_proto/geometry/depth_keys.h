/* A stable sort by integer keys: linear where they are spread evenly, O(n log n) at worst. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct keyed {
    int64_t key; /* within 2^62 of zero */
    uint32_t id;
};

/* Sorts `items` by rising key. `spare` is scratch memory for `count` items. */
void keyed_sort(struct keyed *items, struct keyed *spare, size_t count);
