/* An array with a segment tree of its minima. Each change or search takes O(log n). */
#pragma once

#include "geometry/box.h"

#include <stddef.h>

#define MINIMA_NONE INT64_MAX

enum { MINIMA_MAX_LEVELS = 26 };

/* Level 0 is the array itself, and each number above is the lesser of two below. Every level ends
 * in MINIMA_NONE, so a node always has a neighbour to its right. */
struct minima {
    int64_t *levels[MINIMA_MAX_LEVELS];
    uint32_t count;
    int height;
};

/* How many int64_t of memory an array of `count` needs. */
static inline size_t minima_room(size_t count) {
    return 2 * (count + MINIMA_MAX_LEVELS);
}

/* The array starts as all MINIMA_NONE. Index `count` may be read, and always holds MINIMA_NONE. */
static inline void minima_init(struct minima *minima, int64_t *memory, uint32_t count) {
    minima->count = count;
    minima->height = 0;
    for (uint32_t last = count; last > 0; last /= 2) {
        minima->levels[minima->height++] = memory;
        for (uint32_t i = 0; i < last + 2; i++)
            *memory++ = MINIMA_NONE;
    }
}

/* Call it after writing to level 0 directly. */
static inline void minima_rebuild(struct minima *minima) {
    for (int level = 1; level < minima->height; level++) {
        const int64_t *below = minima->levels[level - 1];
        for (size_t i = 0; i <= minima->count >> level; i++)
            minima->levels[level][i] = min64(below[2 * i], below[2 * i + 1]);
    }
}

static inline void minima_set(struct minima *minima, size_t place, int64_t value) {
    for (int level = 0, height = minima->height; level < height; level++, place /= 2) {
        minima->levels[level][place] = value;
        value = min64(value, minima->levels[level][place ^ 1]);
    }
}

/* The least number at or after `place`. */
static inline int64_t minima_least_from(const struct minima *minima, size_t place) {
    int64_t least = minima->levels[0][place];
    for (int level = 0; level < minima->height; level++, place /= 2)
        least = min64(least, minima->levels[level][place + 1]);
    return least;
}

/* The first place in [from, to) whose number is at most `limit`; `to` or more if there is none. */
static inline uint32_t minima_first(const struct minima *minima, uint32_t from, uint32_t to,
                                    int64_t limit) {
    int level = 0;
    size_t node = from;
    if (minima->levels[0][node] <= limit)
        return from;
    for (; minima->levels[level][node + 1] > limit; node /= 2)
        if ((node + 2) << level >= to || ++level == minima->height)
            return to;
    for (node++; level-- > 0;)
        node = 2 * node + (minima->levels[level][2 * node] > limit);
    return (uint32_t)node;
}

/* One past the last place before `to` whose number is at most `limit`; 0 if there is none. */
static inline uint32_t minima_after_last(const struct minima *minima, uint32_t to, int64_t limit) {
    int level = 0;
    size_t node = to;
    for (; node > 0 && minima->levels[level][node - 1] > limit; node /= 2)
        level++;
    if (node == 0)
        return 0;
    for (node--; level-- > 0;)
        node = 2 * node + (minima->levels[level][2 * node + 1] <= limit);
    return (uint32_t)node + 1;
}
