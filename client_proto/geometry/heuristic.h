/* The heuristic of A*: a lower bound on the cost from a tile to the goal. It is consistent, falling
 * by no more than a step costs, so the search never has to expand a tile twice. */
#pragma once

#include "geometry/steps.h"
#include "geometry/terrain_internal.h"

enum { MAX_CHEAP_AREAS = 128 };

/* A box around tiles that cost less than the usual ground. */
struct cheap_area {
    struct box tiles;
    int64_t least_cost;
    int64_t onwards; /* the least that a way from inside it to the goal can cost */
};

struct heuristic {
    struct box goal; /* one tile */
    int diagonal_cost;
    int64_t least_cost; /* of any tile */
    int64_t usual_cost; /* no tile outside the areas costs less; 0 where that is of no help */
    struct cheap_area areas[MAX_CHEAP_AREAS];
    size_t area_count;
};

/* Starts a heuristic that uses only the distance and the terrain's least cost. */
void heuristic_init(struct heuristic *heuristic, const isobake_terrain *terrain, isobake_tile goal,
                    bool four_directions);

/* Tightens the bound where the way is long and most ground costs more than the least, by finding
 * the few areas that are cheaper. `heights` says that the search walks on the terrain's
 * floors. */
void heuristic_sharpen(struct heuristic *heuristic, const isobake_terrain *terrain,
                       isobake_tile start, bool heights);

/* The cost of the shortest way between two boxes of tiles, over ground of cost 1. */
static inline int64_t heuristic_distance(const struct heuristic *heuristic, struct box a,
                                         struct box b) {
    int64_t dx = max64(max64(a.x0 - b.x1, b.x0 - a.x1) + 1, 0);
    int64_t dy = max64(max64(a.y0 - b.y1, b.y0 - a.y1) + 1, 0);
    return STRAIGHT_COST * max64(dx, dy) +
           (heuristic->diagonal_cost - STRAIGHT_COST) * min64(dx, dy);
}

static inline struct box box_of_tile(isobake_tile tile) {
    return (struct box){tile.x, tile.y, (int64_t)tile.x + 1, (int64_t)tile.y + 1};
}

/* The estimate for a tile, once `usual_cost` is set. */
int64_t heuristic_by_areas(const struct heuristic *heuristic, isobake_tile tile);
