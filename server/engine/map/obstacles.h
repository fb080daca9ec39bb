/* The shapes on a map's object layers that block a walker, indexed by where they lie. */
#pragma once

#include "engine/map/object_shape.h"
#include "geometry/depth_keys.h"

struct obstacle {
    struct grid_shape shape; /* without a `shape`, it is all of `tiles` */
    struct box tiles;        /* those whose centres it may cover */
    int32_t elevation;       /* of its layer, or 0 where that is ignored */
};

/* Zero it to start. */
struct obstacles {
    struct obstacle *items;
    size_t count, capacity;
    /* A spatial index: each obstacle is listed under every square that it touches, in a grid of
     * squares about as large as itself. */
    struct keyed *by_square;
    size_t square_count;
    uint32_t sizes;     /* a bit for each power of two that is the side of some square */
    int64_t edges_left; /* the budget of edges left to test; below 0, everything blocks */
};

/* Each gives false without memory. Index them once all are added. */
bool obstacles_add_shape(struct obstacles *obstacles, struct grid_shape shape, int32_t elevation);
bool obstacles_add_tile(struct obstacles *obstacles, isobake_tile at, int32_t elevation);
bool obstacles_index(struct obstacles *obstacles);

/* Whether one with an elevation from `low` to `high` covers the tile's centre. */
bool obstacles_cover(struct obstacles *obstacles, isobake_tile tile, int64_t low, int64_t high);

void obstacles_finish(struct obstacles *obstacles);
