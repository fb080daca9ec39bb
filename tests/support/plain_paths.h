/* The slow twin of A* and of flow fields, and the maps on which they are compared. */
#pragma once

#include "support/random.h"

#include <isobake/terrain.h>

enum { YARD_SIDE = 48, YARD_TILES = YARD_SIDE * YARD_SIDE, NO_WAY = -1 };

/* Costs by y and then x. 0 blocks. */
struct yard {
    uint16_t costs[YARD_SIDE][YARD_SIDE];
};

/* Costs from `least` to `most`, and exactly that many blocked tiles. */
void yard_scatter(struct yard *yard, struct random *random, int least, int most, int obstacles);

/* Open ground of cost 1, blocked at x = 24 for y from 10 to 39. */
void yard_wall(struct yard *yard);

/* 0 off the yard. */
int yard_cost(const struct yard *yard, int x, int y);
isobake_tile yard_open_tile(const struct yard *yard, struct random *random);

/* The same ground, for the caller to destroy. */
isobake_terrain *yard_terrain(const struct yard *yard);

/* What a step to a neighbour costs, or NO_WAY. */
int64_t yard_step(const struct yard *yard, isobake_tile from, isobake_tile to);

/* A textbook Dijkstra on a binary heap. It stops once it has the cost of `goal`, unless that is
 * null. */
void plain_dijkstra(const struct yard *yard, isobake_tile start, const isobake_tile *goal,
                    int64_t costs[YARD_SIDE][YARD_SIDE]);
