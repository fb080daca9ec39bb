#include "engine/frame/stamp_set.h"

#include "base/array.h"
#include "base/hash.h"

#include <stdlib.h>

/* The slot that holds a stamp, or the empty one where it would go. */
static uint64_t *slot_of(const struct stamp_set *set, uint64_t stamp) {
    size_t at = (size_t)(stamp * set->scatter >> 40) & (set->size - 1);
    while (set->slots[at] && set->slots[at] != stamp)
        at = (at + 1) & (set->size - 1);
    return &set->slots[at];
}

static bool read_stamp(const wire_value *value, uint64_t *stamp, struct fault *fault) {
    int64_t number;
    if (value->type == MSGPACK_OBJECT_POSITIVE_INTEGER)
        *stamp = value->via.u64;
    else if (wire_as_int(value, "each stamp in have", 0, MAX_SAFE_INTEGER, &number, fault))
        *stamp = (uint64_t)number;
    else
        return false;
    return true;
}

bool stamp_set_read(struct stamp_set *set, const wire_value *list, struct fault *fault) {
    struct wire_list stamps = {0};
    set->size = 0;
    if (list && !wire_as_list(list, "have", &stamps, fault))
        return false;
    if (stamps.count > STAMP_SET_MAX)
        return FAIL(fault, ISOBAKE_TOO_LARGE, "have names more than %d stamps", STAMP_SET_MAX);
    if (!stamps.count)
        return true;

    size_t size = 16;
    while (size < 2 * stamps.count)
        size *= 2;
    if (!ARRAY_RESERVE(set->slots, set->capacity, size))
        return fail_no_memory(fault);
    memset(set->slots, 0, size * sizeof *set->slots);
    set->size = size;
    set->scatter = hash_mix((uintptr_t)set->slots) | 1;
    for (size_t i = 0; i < stamps.count; i++) {
        uint64_t stamp;
        if (!read_stamp(&stamps.items[i], &stamp, fault))
            return false;
        *slot_of(set, stamp) = stamp;
    }
    return true;
}

bool stamp_set_has(const struct stamp_set *set, uint64_t stamp) {
    return set->size && stamp && *slot_of(set, stamp) == stamp;
}

void stamp_set_finish(struct stamp_set *set) {
    free(set->slots);
}
