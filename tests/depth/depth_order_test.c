/* The sorter's order against brute force. */
#include "support/testing.h"
#include "support/town.h"

#include "base/array.h"

#include <stdlib.h>

enum {
    CROWD = 48
};

static bool is_behind(struct plot a, struct plot b) {
    return a.x + a.w <= b.x || a.y + a.d <= b.y;
}

static double left_of(struct plot plot) {
    return plot.x - plot.y - plot.d;
}

static double right_of(struct plot plot) {
    return plot.x + plot.w - plot.y;
}

static double depth_of(struct plot plot) {
    return plot.x + plot.y + (plot.w + plot.d) / 2;
}

static bool must_precede(struct plot a, struct plot b) {
    return left_of(a) < right_of(b) && left_of(b) < right_of(a) && is_behind(a, b) &&
           !is_behind(b, a);
}

/* Also checks that the order names each footprint once. */
static size_t wrong_pairs(const struct plot *plots, const uint32_t *order, size_t count) {
    struct plot *sorted = calloc(count, sizeof *sorted);
    bool *seen = calloc(count, sizeof *seen);
    size_t wrong = 0;
    for (size_t i = 0; i < count; i++) {
        assert_true(order[i] < count && !seen[order[i]]);
        seen[order[i]] = true;
        sorted[i] = plots[order[i]];
        for (size_t earlier = 0; earlier < i; earlier++)
            wrong += must_precede(sorted[i], sorted[earlier]);
    }
    free(sorted);
    free(seen);
    return wrong;
}

static size_t wrong_after_sorting(void **state, const struct plot *plots, size_t count) {
    return wrong_pairs(plots, sort_plots(*state, plots, count), count);
}

static void towns_have_no_pair_in_the_wrong_order(void **state) {
    for (size_t count = 1; count <= 300; count++) {
        struct plot *town = town_create(count, count);
        assert_int_equal(wrong_after_sorting(state, town, count), 0);
        free(town);
    }
    const size_t counts[] = {1000, 1023, 1024, 4096, 10000};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        struct plot *town = town_create(i, counts[i]);
        assert_int_equal(wrong_after_sorting(state, town, counts[i]), 0);
        free(town);
    }
}

static int compare_depths(const void *a, const void *b) {
    double first = depth_of(*(const struct plot *)a), second = depth_of(*(const struct plot *)b);
    return (first > second) - (first < second);
}

static void depth_alone_gets_a_town_wrong(void **state) {
    (void)state;
    uint32_t order[1000];
    struct plot *town = town_create(1, COUNT_OF(order));
    qsort(town, COUNT_OF(order), sizeof *town, compare_depths);
    for (uint32_t i = 0; i < COUNT_OF(order); i++)
        order[i] = i;
    assert_true(wrong_pairs(town, order, COUNT_OF(order)) > 100);
    free(town);
}

static void far_flung_towns_are_right(void **state) {
    struct plot *town = town_create(7, 2000);
    for (size_t i = 0; i < 2000; i++) {
        town[i].x += i % 2 ? 2e9 : -2e9;
        town[i].y += i % 3 ? 2e9 : -2e9;
    }
    assert_int_equal(wrong_after_sorting(state, town, 2000), 0);
    free(town);
}

static void circle(void **state, struct plot obstacle, double gap) {
    const double size = 0.5, step = 1.0 / 16;
    double x0 = obstacle.x - size - gap, x1 = obstacle.x + obstacle.w + gap;
    double y0 = obstacle.y - size - gap, y1 = obstacle.y + obstacle.d + gap;
    struct plot actor = {x0, y0, size, size};
    int behind = 0, in_front = 0;
    do {
        struct plot both[] = {actor, obstacle, actor};
        assert_int_equal(wrong_after_sorting(state, both, 2), 0);
        assert_int_equal(wrong_after_sorting(state, both + 1, 2), 0);
        behind += must_precede(actor, obstacle);
        in_front += must_precede(obstacle, actor);
        if (actor.y == y0 && actor.x < x1)
            actor.x += step;
        else if (actor.x == x1 && actor.y < y1)
            actor.y += step;
        else if (actor.x > x0)
            actor.x -= step;
        else
            actor.y -= step;
    } while (actor.x != x0 || actor.y != y0);
    assert_true(behind > 30 && in_front > 30);
}

static void an_actor_circles_walls_and_a_building(void **state) {
    const struct plot obstacles[] = {
        {3, 4, 8, 1}, {3, 4, 0.25, 8}, {3, 4, 8, 0}, {-3, -4, 0, 8}, {5, 5, 2, 2}};
    for (size_t i = 0; i < COUNT_OF(obstacles); i++) {
        circle(state, obstacles[i], 0);
        circle(state, obstacles[i], 0.25);
    }
}

/* The rule as docs/depth.md states it. */
static bool holds_back(struct plot a, struct plot b) {
    return (a.x + a.w <= b.x && a.x < b.x + b.w && right_of(a) > left_of(b)) ||
           (a.y + a.d <= b.y && a.y < b.y + b.d && left_of(a) < right_of(b));
}

static bool is_free(const struct plot *plots, const bool *painted, size_t candidate) {
    for (size_t i = 0; i < CROWD; i++)
        if (!painted[i] && holds_back(plots[i], plots[candidate]))
            return false;
    return true;
}

/* Each footprint must be the least deep of those that are free. Returns the number of rings. */
static int check_greedy(const struct plot *plots, const uint32_t *order) {
    bool painted[CROWD] = {0};
    int rings = 0;
    for (size_t turn = 0; turn < CROWD; painted[order[turn++]] = true) {
        assert_false(painted[order[turn]]);
        bool forced = !is_free(plots, painted, order[turn]);
        rings += forced;
        for (size_t i = 0; i < CROWD; i++)
            if (!painted[i] && (forced || depth_of(plots[i]) < depth_of(plots[order[turn]])))
                assert_false(is_free(plots, painted, i));
    }
    return rings;
}

static bool some_order_is_right(const struct plot *plots) {
    bool painted[CROWD] = {0};
    size_t count = 0, before;
    do {
        before = count;
        for (size_t i = 0; i < CROWD; i++) {
            bool ready = !painted[i];
            for (size_t other = 0; ready && other < CROWD; other++)
                ready = painted[other] || !must_precede(plots[other], plots[i]);
            painted[i] |= ready;
            count += ready;
        }
    } while (count > before);
    return count == CROWD;
}

static void crowds_that_overlap_are_right_whenever_any_order_is(void **state) {
    struct random random = {3};
    int with_rings = 0, without = 0;
    for (int round = 0; round < 2000; round++) {
        struct plot plots[CROWD];
        int side = random_int(&random, 4, 40), longest = random_int(&random, 1, 12);
        for (size_t i = 0; i < CROWD; i++)
            plots[i] = (struct plot){random_int(&random, 0, side), random_int(&random, 0, side),
                                     random_int(&random, 0, i % 3 == 0 ? longest : 2),
                                     random_int(&random, 0, i % 3 == 1 ? longest : 2)};
        const uint32_t *order = sort_plots(*state, plots, CROWD);
        bool ringed = check_greedy(plots, order) > 0;
        assert_int_equal(wrong_pairs(plots, order, CROWD) == 0, some_order_is_right(plots));
        with_rings += ringed;
        without += !ringed;
    }
    assert_true(with_rings > 100 && without > 100);
}

static void squares_come_out_by_depth_and_are_right(void **state) {
    struct random random = {4};
    for (int round = 0; round < 200; round++) {
        struct plot plots[CROWD];
        for (size_t i = 0; i < CROWD; i++) {
            double side = random_int(&random, 0, 6);
            plots[i] =
                (struct plot){random_int(&random, 0, 20), random_int(&random, 0, 20), side, side};
        }
        assert_int_equal(check_greedy(plots, sort_plots(*state, plots, CROWD)), 0);
    }
}

static void each_crossing_of_walls_costs_one_pair(void **state) {
    const struct plot crossing[] = {{0, -5, 1, 11}, {-5, 0, 11, 1}, {1, -1, 1, 1}, {-1, 1, 1, 1},
                                    {-1, -1, 1, 1}, {1, 1, 1, 1},   {2, 2, 1, 3}};
    struct plot plots[10 * COUNT_OF(crossing)];
    for (size_t i = 0; i < COUNT_OF(plots); i++) {
        size_t copy = i / COUNT_OF(crossing);
        plots[i] = crossing[i % COUNT_OF(crossing)];
        plots[i].x += 20.0 * (double)(copy % 3);
        plots[i].y += 20.0 * (double)(copy - copy % 3);
    }
    assert_int_equal(wrong_after_sorting(state, plots, COUNT_OF(plots)), 10);
}

static void a_grid_comes_out_as_tiled_paints_it(void **state) {
    struct plot plots[601];
    struct random random = {5};
    for (size_t i = 0; i < 600; i++)
        plots[i] = (struct plot){random_int(&random, -9, 9), random_int(&random, -9, 9), 1, 1};
    plots[600] = (struct plot){50, 50, 9, 1};
    for (size_t count = 600; count <= 601; count++) {
        const uint32_t *order = sort_plots(*state, plots, count);
        for (size_t i = 1; i < count; i++) {
            struct plot a = plots[order[i - 1]], b = plots[order[i]];
            if (depth_of(a) != depth_of(b))
                assert_true(depth_of(a) < depth_of(b));
            else
                assert_true(a.x != b.x ? a.x < b.x : order[i - 1] < order[i]);
        }
    }
}

static void overlaps_fall_back_to_depth_and_then_insertion(void **state) {
    const struct plot plots[] = {
        {0.5, 0.5, 2, 2}, {0.5, -0.5, 2, 2}, {0, 0, 2, 2}, {-0.5, 0.5, 2, 2}, {0.5, 0, 1, 1.5}};
    const uint32_t expected[] = {4, 1, 2, 3, 0};
    assert_memory_equal(sort_plots(*state, plots, COUNT_OF(plots)), expected, sizeof expected);
}

static void edges_that_touch_but_for_rounding_touch(void **state) {
    const struct plot plots[] = {{0.3, 0, 0.5, 0.5}, {0.1, 0, 0.2, 9}};
    assert_true(plots[1].x + plots[1].w > plots[0].x);
    assert_int_equal(sort_plots(*state, plots, 2)[0], 1);
}

static int create_sorter(void **state) {
    *state = isobake_sorter_create(0);
    return *state == NULL;
}

static int destroy_sorter(void **state) {
    isobake_sorter_destroy(*state);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(towns_have_no_pair_in_the_wrong_order),
        cmocka_unit_test(depth_alone_gets_a_town_wrong),
        cmocka_unit_test(far_flung_towns_are_right),
        cmocka_unit_test(an_actor_circles_walls_and_a_building),
        cmocka_unit_test(crowds_that_overlap_are_right_whenever_any_order_is),
        cmocka_unit_test(squares_come_out_by_depth_and_are_right),
        cmocka_unit_test(each_crossing_of_walls_costs_one_pair),
        cmocka_unit_test(a_grid_comes_out_as_tiled_paints_it),
        cmocka_unit_test(overlaps_fall_back_to_depth_and_then_insertion),
        cmocka_unit_test(edges_that_touch_but_for_rounding_touch),
    };
    return cmocka_run_group_tests(tests, create_sorter, destroy_sorter);
}
