/* The screen, cut into upright strips about as wide as a footprint. Each strip has a list of the
 * footprints that touch it, by rank. */
#pragma once

#include "geometry/depth_schedule.h"

#include <string.h>

enum {
    LINKS_EACH = 4, /* room per footprint; strips are wide enough that fewer are used */
    END = 0,        /* the link that ends every list */
};

struct strip_link {
    int64_t least_depth; /* the least depth, here or further down the list */
    uint32_t rank, next;
};

struct strip_lists {
    struct strip_link *links;
    uint32_t *heads; /* strips that are `mask` + 1 apart share a list */
    uint32_t mask, used;
    int width_bits;
};

struct strip_range {
    uint32_t first, count;
};

/* The scratch memory that the lists take for each footprint. */
#define STRIP_LISTS_BYTES (LINKS_EACH * sizeof(struct strip_link) + sizeof(uint32_t))

static inline int highest_bit(uint64_t value) {
    return 63 - __builtin_clzll(value | 1);
}

/* Empty lists for `count` footprints. `width` is at least their mean number of columns. */
static inline struct strip_lists strip_lists_make(char *scratch, uint32_t count, double width) {
    struct strip_lists lists = {.heads = scratch_take(&scratch, count, sizeof(uint32_t)),
                                .mask = (UINT32_C(1) << highest_bit(count)) - 1,
                                .width_bits = highest_bit((uint64_t)width)};
    lists.links = (struct strip_link *)scratch;
    lists.links[END] = (struct strip_link){INT64_MAX, 0, END};
    memset(lists.heads, END, (lists.mask + (size_t)1) * sizeof *lists.heads);
    return lists;
}

static inline struct strip_range strips_under(const struct strip_lists *lists,
                                              struct box footprint) {
    int64_t left = left_column(footprint), right = max64(right_column(footprint) - 1, left);
    int64_t first = left >> lists->width_bits, last = right >> lists->width_bits;
    return (struct strip_range){(uint32_t)first, (uint32_t)min64(last - first, lists->mask) + 1};
}

static inline uint32_t *strip_head(const struct strip_lists *lists, uint32_t strip) {
    return &lists->heads[strip & lists->mask];
}

/* Puts a footprint at the head of its strips' lists, so add them from the last rank down. */
static inline void strip_lists_add(struct strip_lists *lists, uint32_t rank, struct box footprint,
                                   int64_t depth) {
    struct strip_range range = strips_under(lists, footprint);
    for (uint32_t i = 0; i < range.count; i++) {
        uint32_t *head = strip_head(lists, range.first + i);
        lists->links[++lists->used] =
            (struct strip_link){min64(depth, lists->links[*head].least_depth), rank, *head};
        *head = lists->used;
    }
}
