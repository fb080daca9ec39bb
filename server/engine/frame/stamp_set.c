#include "engine/frame/stamp_set.h"

#include "base/hash.h"

#include <string.h>

/* The slot that holds a stamp, or the empty one where it would go. */
static uint64_t *slot_of(const struct stamp_set *set, uint64_t stamp) {
    size_t at = (size_t)(stamp * set->multiplier >> 40) & (set->size - 1);
    while (set->slots[at] && set->slots[at] != stamp)
        at = (at + 1) & (set->size - 1);
    return &set->slots[at];
}

bool stamp_set_init(struct stamp_set *set, size_t capacity, struct task *task) {
    *set = (struct stamp_set){0};
    if (!capacity)
        return true;
    size_t size = 16;
    while (size < 2 * capacity)
        size *= 2;
    uint64_t *slots = task_new_array(task, size, sizeof *slots);
    if (!slots)
        return false;
    memset(slots, 0, size * sizeof *slots);
    *set = (struct stamp_set){slots, size, hash_mix((uintptr_t)slots) | 1};
    return true;
}

bool stamp_set_add(struct stamp_set *set, uint64_t stamp) {
    uint64_t *slot = slot_of(set, stamp);
    bool is_new = !*slot;
    *slot = stamp;
    return is_new;
}

bool stamp_set_has(const struct stamp_set *set, uint64_t stamp) {
    return set->size && stamp && *slot_of(set, stamp) == stamp;
}
