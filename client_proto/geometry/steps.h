/* The eight steps that a walker can take, in the order in which searches try them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { STRAIGHT_COST = 10, DIAGONAL_COST = 14, STRAIGHT_STEPS = 4, STEP_COUNT = 8 };

struct step {
    int8_t dx, dy, cost;
    uint8_t beside; /* for a diagonal: a bit for each of the two straight steps beside it */
};

static const struct step steps[STEP_COUNT] = {
    {1, 0, STRAIGHT_COST, 0},       {0, 1, STRAIGHT_COST, 0},      {-1, 0, STRAIGHT_COST, 0},
    {0, -1, STRAIGHT_COST, 0},      {1, 1, DIAGONAL_COST, 1 | 2},  {-1, 1, DIAGONAL_COST, 2 | 4},
    {-1, -1, DIAGONAL_COST, 4 | 8}, {1, -1, DIAGONAL_COST, 8 | 1},
};

/* `blocked` has a bit for each earlier step that led to a blocked tile. */
static inline bool step_cuts_corner(int step, unsigned blocked) {
    return steps[step].beside & blocked;
}
