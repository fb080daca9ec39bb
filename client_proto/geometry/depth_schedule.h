/* Two ways to turn the order by depth into the order of painting. Each paints, again and again, the
 * first footprint by depth that no unpainted one holds back. docs/depth.md has the reasoning. */
#pragma once

#include "geometry/box.h"
#include "geometry/depth_keys.h"

/* Rounding alone can make two footprints share this much of a column, so it does not count. */
enum { COLUMN_SLACK = 1 };

/* A footprint's screen columns, in which a grid position lies at x - y. */
static inline int64_t left_column(struct box footprint) {
    return footprint.x0 - footprint.y1;
}

static inline int64_t right_column(struct box footprint) {
    return footprint.x1 - footprint.y0;
}

static inline int64_t columns_across(struct box footprint) {
    return right_column(footprint) - left_column(footprint);
}

/* Each array has `count` members, at least one. A footprint's rank is its place by depth. */
struct sort_job {
    uint32_t count;
    const struct box *footprints; /* by id */
    const struct keyed *by_depth;
    void *scratch;   /* strips_scratch_bytes() or steps_scratch_bytes() long */
    uint32_t *order; /* output: the ids from back to front */
};

/* Takes linear time. False, with the order unfinished, if the scene is too crowded for that. */
bool schedule_by_strips(const struct sort_job *job);
size_t strips_scratch_bytes(size_t count);

/* Takes O(n log n) time for any scene. */
void schedule_by_steps(const struct sort_job *job);
size_t steps_scratch_bytes(size_t count);

/* Cuts an array from scratch memory, with up to 7 bytes of padding. */
static inline void *scratch_take(char **scratch, size_t count, size_t size) {
    void *taken = *scratch;
    *scratch += (count * size + 7) / 8 * 8;
    return taken;
}

/* A heap of ranks, least first. */
struct rank_heap {
    uint32_t *ranks, count;
};

static inline void rank_heap_push(struct rank_heap *heap, uint32_t rank) {
    uint32_t *ranks = heap->ranks, at = heap->count++;
    for (; at > 0 && ranks[(at - 1) / 2] > rank; at = (at - 1) / 2)
        ranks[at] = ranks[(at - 1) / 2];
    ranks[at] = rank;
}

static inline uint32_t rank_heap_pop(struct rank_heap *heap) {
    uint32_t *ranks = heap->ranks, count = --heap->count;
    uint32_t least = ranks[0], last = ranks[count], at = 0;
    for (uint32_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += ranks[child + 1] < ranks[child];
        if (last <= ranks[child])
            break;
        ranks[at] = ranks[child];
    }
    ranks[at] = last;
    return least;
}
