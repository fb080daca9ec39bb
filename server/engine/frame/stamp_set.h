/* The stamps that a request says its client holds. */
#pragma once

#include "wire/reader.h"

enum { STAMP_SET_MAX = 1 << 16 };

/* Zero is an empty set. Its memory is reused from request to request. */
struct stamp_set {
    uint64_t *slots;
    size_t size, capacity; /* slots in use, a power of two or 0; and slots allocated */
    uint64_t scatter;      /* unknown to clients, so that none can make its stamps collide */
};

/* Replaces the set with a list of stamps. A null list empties it. */
bool stamp_set_read(struct stamp_set *set, const wire_value *list, struct fault *fault);
bool stamp_set_has(const struct stamp_set *set, uint64_t stamp);
void stamp_set_finish(struct stamp_set *set);
