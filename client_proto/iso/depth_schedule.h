/* Turns the order by depth into the order of painting: always the first footprint by depth that
 * no unpainted one holds back. docs/depth.md has the reasoning. */
#pragma once

#include "iso/box.h"
#include "iso/depth_keys.h"

/* Rounding alone can make two footprints share this much of a column, so it does not count. */
enum {
    COLUMN_SLACK = 1
};

/* A footprint's screen columns, in which a grid position lies at x - y. */
static inline int64_t left_column(struct box footprint) {
    return footprint.x0 - footprint.y1;
}

static inline int64_t right_column(struct box footprint) {
    return footprint.x1 - footprint.y0;
}

/* Each array has `count` members, at least one. A footprint's rank is its place by depth. */
struct lineup {
    uint32_t count;
    const struct box *footprints;
    const struct keyed *by_depth;
    struct keyed *by_left, *by_right; /* keyed by those columns; these two are used up */
};

size_t schedule_bytes(size_t count);

/* Writes the footprints' ids to `order`. `scratch` holds schedule_bytes(). */
void schedule_footprints(const struct lineup *lineup, void *scratch, uint32_t *order);
