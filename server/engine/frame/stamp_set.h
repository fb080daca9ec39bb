/* A hash set of stamps, in a task's memory. */
#pragma once

#include "engine/jobs/task.h"

enum { STAMP_SET_MAX = 1 << 16 }; /* the most stamps in a request's `have` */

/* Zero is an empty set with no room. */
struct stamp_set {
    uint64_t *slots;
    size_t size;         /* a power of two, or 0 */
    uint64_t multiplier; /* unknown to clients, so that none can make its stamps collide */
};

/* An empty set with room for `capacity` stamps. */
bool stamp_set_init(struct stamp_set *set, size_t capacity, struct task *task);

/* False if it was there already. */
bool stamp_set_add(struct stamp_set *set, uint64_t stamp);
bool stamp_set_has(const struct stamp_set *set, uint64_t stamp);
