#pragma once

#include "support/testing.h"

#include <isobake/geometry.h>

#include <math.h>

#define TILE(x, y) ((isobake_tile){x, y})
#define POINT(x, y) ((isobake_point){x, y})
#define USUAL_GRID ((isobake_grid){64, 32})

#define assert_fine(call) assert_int_equal(call, ISOBAKE_OK)
#define assert_bad(call) assert_int_equal(call, ISOBAKE_BAD_REQUEST)

#define assert_within(actual, expected, slack)                                                     \
    do {                                                                                           \
        if (!(fabs((double)(actual) - (expected)) <= (slack)))                                     \
            fail_msg("%s is %.9g, not %.9g", #actual, (double)(actual), (double)(expected));       \
    } while (0)

#define assert_pair(pair, expected_x, expected_y)                                                  \
    do {                                                                                           \
        assert_within((pair).x, expected_x, 1e-6);                                                 \
        assert_within((pair).y, expected_y, 1e-6);                                                 \
    } while (0)
