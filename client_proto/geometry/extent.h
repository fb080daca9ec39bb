/* The four-axis test that culls everything on the map.
 *
 * A diamond and a rectangle meet only if they overlap along x, along y, and along both of the
 * grid's axes. For tiles of tw by th those are u = y * tw + x * th, which grows with grid x, and
 * v = y * tw - x * th, which grows with grid y. An extent is the range of a set of pixels along all
 * four, so it hugs a diamond, a rectangle, and whatever art sticks out of either. */
#pragma once

#include "geometry/box.h"

#include <isobake/grid.h>

/* Every range is half open. A zeroed extent is empty. */
struct extent {
    struct box box;
    int64_t u0, u1, v0, v1;
};

static inline struct extent extent_of_box(isobake_grid grid, struct box box) {
    int64_t tw = grid.tile_w, th = grid.tile_h;
    return (struct extent){box, box.y0 * tw + box.x0 * th,
                           (box.y1 - 1) * tw + (box.x1 - 1) * th + 1,
                           box.y0 * tw - (box.x1 - 1) * th, (box.y1 - 1) * tw - box.x0 * th + 1};
}

static inline struct extent extent_moved(isobake_grid grid, const struct extent *extent, int64_t dx,
                                         int64_t dy) {
    int64_t du = dy * grid.tile_w + dx * grid.tile_h, dv = dy * grid.tile_w - dx * grid.tile_h;
    return (struct extent){box_moved(extent->box, dx, dy), extent->u0 + du, extent->u1 + du,
                           extent->v0 + dv, extent->v1 + dv};
}

static inline void extent_add(struct extent *total, const struct extent *part) {
    if (box_is_empty(part->box))
        return;
    if (box_is_empty(total->box)) {
        *total = *part;
        return;
    }
    *total = (struct extent){box_union(total->box, part->box), min64(total->u0, part->u0),
                             max64(total->u1, part->u1), min64(total->v0, part->v0),
                             max64(total->v1, part->v1)};
}

/* False proves that the two sets share no pixel. */
static inline bool extent_meets(const struct extent *a, const struct extent *b) {
    return box_meets(a->box, b->box) && a->u0 < b->u1 && b->u0 < a->u1 && a->v0 < b->v1 &&
           b->v0 < a->v1;
}
