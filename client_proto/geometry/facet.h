/* A facet is the surface of one tile of ground, given by the heights of its four corners. These
 * functions say which pixels it covers.
 *
 * The baker paints by this and picking reads it back, so the two cannot disagree. Neighbours work
 * out a shared edge from the same two corners in integers, so there is never a crack between them.
 * The grid's sides must be even. */
#pragma once

#include <isobake/grid.h>

#include <stdbool.h>

/* Heights in world pixels at the corners (x, y), (x + 1, y), (x + 1, y + 1) and (x, y + 1). */
struct facet {
    int32_t top, right, bottom, left;
};

/* Rows [back, front), counted from the top of the tile's box on flat ground. Where the ground faces
 * away from the viewer, front <= back. */
struct facet_span {
    int32_t back, front;
};

static inline bool facet_is_level(struct facet facet) {
    return facet.top == facet.right && facet.top == facet.bottom && facet.top == facet.left;
}

/* The first row whose centre is not above an edge, `column` pixels into its run of tile_w / 2. */
static inline int32_t facet_edge_row(int32_t from, int32_t to, int32_t column, int32_t tile_w) {
    int32_t scaled = (to - from) * (2 * column + 1) - tile_w / 2;
    return from + scaled / tile_w + (scaled % tile_w > 0);
}

/* `column` counts from the left of the tile's box, up to tile_w. */
static inline struct facet_span facet_column(isobake_grid grid, struct facet facet,
                                             int32_t column) {
    int32_t half = grid.tile_w / 2, top = -facet.top, bottom = grid.tile_h - facet.bottom;
    if (column < half) {
        int32_t left = grid.tile_h / 2 - facet.left;
        return (struct facet_span){facet_edge_row(left, top, column, grid.tile_w),
                                   facet_edge_row(left, bottom, column, grid.tile_w)};
    }
    int32_t right = grid.tile_h / 2 - facet.right;
    return (struct facet_span){facet_edge_row(top, right, column - half, grid.tile_w),
                               facet_edge_row(bottom, right, column - half, grid.tile_w)};
}

/* Rows [y0, y1) of one column, from the top of the tile's box. */
struct stripe {
    int32_t y0, y1;
};

struct ground_column {
    struct stripe top;
    struct stripe side; /* the wall below a raised tile, or the far wall of a pit */
};

static inline struct ground_column ground_column(isobake_grid grid, struct facet facet,
                                                 int32_t elevation, int32_t column) {
    struct facet_span span = facet_column(grid, facet, column);
    struct stripe top = {span.back - elevation, span.front - elevation};
    return (struct ground_column){top, elevation >= 0 ? (struct stripe){top.y1, span.front}
                                                      : (struct stripe){span.back, top.y0}};
}
