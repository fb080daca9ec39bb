#include "support/town.h"

#include "support/testing.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

enum { LONGEST_WALL = 12, TILES_PER_PLOT = 4 };

struct land {
    bool *taken;
    int side;
};

/* Takes the tiles if all of them are free. */
static bool claim(struct land *land, int x, int y, int w, int d) {
    if (x + w > land->side || y + d > land->side)
        return false;
    for (int i = 0; i < w * d; i++)
        if (land->taken[(y + i / w) * land->side + x + i % w])
            return false;
    for (int i = 0; i < w * d; i++)
        land->taken[(y + i / w) * land->side + x + i % w] = true;
    return true;
}

/* Fractions are multiples of 2^-12, so that a test's own arithmetic on them is exact. */
static double fraction(struct random *random, double greatest) {
    return random_int(random, 0, (int)(greatest * 4096)) / 4096.0;
}

/* A footprint near the origin. */
static struct plot random_shape(struct random *random) {
    int kind = random_int(random, 0, 19);
    if (kind < 8)
        return (struct plot){fraction(random, 0.375), fraction(random, 0.375), 0.625, 0.625};
    if (kind < 11)
        return (struct plot){0, 0, 1, 1};
    if (kind < 15)
        return (struct plot){0, 0, random_int(random, 1, 4), random_int(random, 1, 4)};
    if (kind == 15)
        return (struct plot){fraction(random, 0.5), 0.5, 0, 0};
    double length = random_int(random, 2, LONGEST_WALL), thickness = random_int(random, 0, 2) / 2.0;
    return kind % 2 ? (struct plot){0, 0, length, thickness}
                    : (struct plot){0, 0, thickness, length};
}

struct plot *town_create(uint64_t seed, size_t count) {
    struct random random = {seed};
    /* All towns are equally dense, but for tiny ones, which a few large plots could fill. */
    int margin = count < 500 ? LONGEST_WALL / 2 : 0;
    struct land land = {.side = (int)ceil(sqrt((double)count * TILES_PER_PLOT)) + margin};
    land.taken = calloc((size_t)land.side * land.side, sizeof *land.taken);
    struct plot *plots = calloc(count, sizeof *plots);
    assert_true(land.taken && plots);
    for (size_t i = 0; i < count; i++) {
        struct plot shape = random_shape(&random);
        for (int tries = 1;; tries++) {
            int x = random_int(&random, 0, land.side - 1),
                y = random_int(&random, 0, land.side - 1);
            if (claim(&land, x, y, (int)fmax(ceil(shape.w), 1), (int)fmax(ceil(shape.d), 1))) {
                plots[i] = (struct plot){x + shape.x, y + shape.y, shape.w, shape.d};
                break;
            }
            if (tries % 32 == 0)
                shape = random_shape(&random);
        }
    }
    free(land.taken);
    return plots;
}

const uint32_t *sort_plots(isobake_sorter *sorter, const struct plot *plots, size_t count) {
    isobake_sorter_clear(sorter);
    assert_int_equal(isobake_sorter_reserve(sorter, count), ISOBAKE_OK);
    for (size_t i = 0; i < count; i++)
        isobake_sorter_add(sorter, plots[i].x, plots[i].y, plots[i].w, plots[i].d);
    isobake_sorter_sort(sorter);
    const uint32_t *order;
    size_t sorted;
    assert_int_equal(isobake_sorter_order(sorter, &order, &sorted), ISOBAKE_OK);
    assert_int_equal(sorted, count);
    return order;
}
