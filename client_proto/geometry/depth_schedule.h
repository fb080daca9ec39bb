/* Two ways to turn the order by depth into the order of painting. Each repeatedly paints the first
 * footprint by depth that has no unpainted one behind it. docs/depth.md has the reasoning. */
#pragma once

#include "geometry/box.h"
#include "geometry/depth_keys.h"

/* Edges are kept as whole numbers of units, so that all later arithmetic is exact. */
enum { UNITS_PER_TILE = 1 << 24 };

/* Rounding alone can make two footprints share this much of a column, so it does not count. */
enum { COLUMN_SLACK = 1 };

static inline int64_t to_units(double tiles) {
    return (int64_t)(tiles * UNITS_PER_TILE + __builtin_copysign(0.5, tiles));
}

static inline struct box footprint_in_units(double x, double y, double w, double d) {
    return (struct box){to_units(x), to_units(y), to_units(x + w), to_units(y + d)};
}

static inline int64_t depth_of(struct box footprint) {
    return footprint.x0 + footprint.x1 + footprint.y0 + footprint.y1;
}

static inline bool is_oblong(struct box footprint) {
    int64_t excess = (footprint.x1 - footprint.x0) - (footprint.y1 - footprint.y0);
    return max64(excess, -excess) > COLUMN_SLACK;
}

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

/* Whether `a` must be painted before `b`: it is behind, and they share screen columns. Of two
 * footprints without thickness on one line, neither is behind. It has no branches, since they would
 * often be mispredicted. */
static inline bool holds_back(struct box a, struct box b) {
    int behind = ((a.x1 <= b.x0) & (a.x0 < b.x1)) | ((a.y1 <= b.y0) & (a.y0 < b.y1));
    return behind & (right_column(a) > left_column(b) + COLUMN_SLACK) &
           (right_column(b) > left_column(a) + COLUMN_SLACK);
}

/* The floor and roof of a box. A tile's height in pixels counts as one tile, which makes (1, 1, 1)
 * the direction towards the viewer. */
struct z_range {
    int64_t base, top;
};

/* Each array has `count` members, at least one. A footprint's rank is its place by depth. */
struct sort_job {
    uint32_t count;
    const struct box *footprints;  /* by id */
    const struct z_range *heights; /* by id */
    const struct keyed *by_depth;
    void *scratch;   /* of the size that the method's *_scratch_bytes() gives */
    uint32_t *order; /* output: the ids from back to front */
};

/* Takes linear time. False, with the order unfinished, if the scene is too crowded for that. */
bool schedule_by_strips(const struct sort_job *job);
size_t strips_scratch_bytes(size_t count);

/* Takes O(n log n) time for any scene. */
void schedule_by_steps(const struct sort_job *job);
size_t steps_scratch_bytes(size_t count);

/* Corrects the order from either schedule_by_*() for the boxes' bases and heights. Takes linear
 * time. */
void reorder_by_heights(const struct sort_job *job);
size_t heights_scratch_bytes(size_t count);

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
