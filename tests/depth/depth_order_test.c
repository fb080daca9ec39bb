/* The order against brute force: from the sorter, and from its way for crowded scenes alone. */
#include "support/testing.h"
#include "support/town.h"

#include "base/array.h"
#include "geometry/depth_schedule.h"

#include <stdlib.h>

enum { CROWD = 48, MOST = 10000 };

static bool is_behind(struct plot a, struct plot b) {
    return a.x + a.w <= b.x || a.y + a.d <= b.y;
}

static double left_of(struct plot plot) {
    return plot.x - plot.y - plot.d;
}

static double right_of(struct plot plot) {
    return plot.x + plot.w - plot.y;
}

static double plot_depth(struct plot plot) {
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

struct subject {
    isobake_sorter *sorter; /* null to go by steps */
    uint32_t order[MOST];
};

static struct sort_job lineup_make(const struct plot *plots, uint32_t count, uint32_t *order) {
    struct box *boxes = calloc(count, sizeof *boxes);
    struct keyed *by_depth = calloc(count, sizeof *by_depth);
    void *scratch = malloc(max64(steps_scratch_bytes(count), strips_scratch_bytes(count)));
    for (uint32_t id = 0; id < count; id++) {
        struct plot plot = plots[id];
        boxes[id] = (struct box){plot.x * 0x1p24, plot.y * 0x1p24, (plot.x + plot.w) * 0x1p24,
                                 (plot.y + plot.d) * 0x1p24};
        by_depth[id] = (struct keyed){plot_depth(plot) * 0x1p24, id};
    }
    keyed_sort(by_depth, scratch, count);
    return (struct sort_job){count, boxes, NULL, by_depth, scratch, order};
}

static void lineup_finish(struct sort_job *job) {
    free((void *)job->footprints);
    free((void *)job->by_depth);
    free(job->scratch);
}

static const uint32_t *order_of(void **state, const struct plot *plots, size_t count) {
    struct subject *subject = *state;
    if (subject->sorter)
        return sort_plots(subject->sorter, plots, count);
    struct sort_job job = lineup_make(plots, count, subject->order);
    schedule_by_steps(&job);
    lineup_finish(&job);
    return subject->order;
}

static size_t wrong_after_sorting(void **state, const struct plot *plots, size_t count) {
    return wrong_pairs(plots, order_of(state, plots, count), count);
}

static void towns_have_no_pair_in_the_wrong_order(void **state) {
    for (size_t count = 1; count <= 300; count++) {
        struct plot *town = town_create(count, count);
        assert_int_equal(wrong_after_sorting(state, town, count), 0);
        free(town);
    }
    const size_t counts[] = {1000, 1023, 1024, 4096, MOST};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        struct plot *town = town_create(i, counts[i]);
        assert_int_equal(wrong_after_sorting(state, town, counts[i]), 0);
        free(town);
    }
}

static int compare_depths(const void *a, const void *b) {
    double first = plot_depth(*(const struct plot *)a),
           second = plot_depth(*(const struct plot *)b);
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

/* Going by steps, a footprint also waits for those that are behind it along both axes. */
static bool plainly_holds_back(void **state, struct plot a, struct plot b) {
    if (((struct subject *)*state)->sorter)
        return must_precede(a, b);
    return (a.x + a.w <= b.x && a.x < b.x + b.w && right_of(a) > left_of(b)) ||
           (a.y + a.d <= b.y && a.y < b.y + b.d && left_of(a) < right_of(b));
}

static bool is_free(void **state, const struct plot *plots, const bool *painted, size_t candidate) {
    for (size_t i = 0; i < CROWD; i++)
        if (!painted[i] && plainly_holds_back(state, plots[i], plots[candidate]))
            return false;
    return true;
}

/* No footprint may pass a less deep one that is free. Returns how many were not free themselves. */
static int check_greedy(void **state, const struct plot *plots, const uint32_t *order) {
    bool painted[CROWD] = {0};
    int rings = 0;
    for (size_t turn = 0; turn < CROWD; painted[order[turn++]] = true) {
        assert_false(painted[order[turn]]);
        rings += !is_free(state, plots, painted, order[turn]);
        for (size_t i = 0; i < CROWD; i++)
            if (!painted[i] && plot_depth(plots[i]) < plot_depth(plots[order[turn]]))
                assert_false(is_free(state, plots, painted, i));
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

static void scatter(struct random *random, struct plot *plots) {
    int side = random_int(random, 4, 40), longest = random_int(random, 1, 12);
    for (size_t i = 0; i < CROWD; i++)
        plots[i] = (struct plot){random_int(random, 0, side), random_int(random, 0, side),
                                 random_int(random, 0, i % 3 == 0 ? longest : 2),
                                 random_int(random, 0, i % 3 == 1 ? longest : 2)};
}

static void crowds_that_overlap_are_right_whenever_any_order_is(void **state) {
    struct random random = {3};
    int with_rings = 0, without = 0;
    for (int round = 0; round < 2000; round++) {
        struct plot plots[CROWD];
        scatter(&random, plots);
        const uint32_t *order = order_of(state, plots, CROWD);
        bool ringed = check_greedy(state, plots, order) > 0;
        assert_int_equal(wrong_pairs(plots, order, CROWD) == 0, some_order_is_right(plots));
        with_rings += ringed;
        without += !ringed;
    }
    assert_true(with_rings > 100 && without > 100);
}

/* True if b must come before a, directly or by way of others. */
static bool leads_back(const struct plot *plots, size_t b, size_t a, bool *seen) {
    seen[b] = true;
    for (size_t i = 0; i < CROWD && !seen[a]; i++)
        if (!seen[i] && must_precede(plots[b], plots[i]))
            leads_back(plots, i, a, seen);
    return seen[a];
}

static void only_pairs_on_a_ring_are_ever_wrong(void **state) {
    struct random random = {6};
    int wrong = 0;
    for (int round = 0; round < 500; round++) {
        struct plot plots[CROWD];
        scatter(&random, plots);
        const uint32_t *order = order_of(state, plots, CROWD);
        for (size_t late = 0; late < CROWD; late++) {
            for (size_t early = 0; early < late; early++) {
                if (!must_precede(plots[order[late]], plots[order[early]]))
                    continue;
                assert_true(leads_back(plots, order[early], order[late], (bool[CROWD]){0}));
                wrong++;
            }
        }
    }
    assert_true(wrong > 0);
}

static void a_pile_too_thick_for_strips_is_still_right(void **state) {
    struct random random = {8};
    struct plot plots[3000];
    for (size_t i = 0; i < COUNT_OF(plots); i++)
        plots[i] = (struct plot){random_int(&random, 0, 7) / 4.0, random_int(&random, -2, 2) / 4.0,
                                 0.5, 0.75};
    plots[0] = (struct plot){1, -20, 0, 22};
    uint32_t order[COUNT_OF(plots)];
    struct sort_job job = lineup_make(plots, COUNT_OF(plots), order);
    assert_false(schedule_by_strips(&job));
    lineup_finish(&job);
    assert_int_equal(wrong_after_sorting(state, plots, COUNT_OF(plots)), 0);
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
        assert_int_equal(check_greedy(state, plots, order_of(state, plots, CROWD)), 0);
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
        const uint32_t *order = order_of(state, plots, count);
        for (size_t i = 1; i < count; i++) {
            struct plot a = plots[order[i - 1]], b = plots[order[i]];
            if (plot_depth(a) != plot_depth(b))
                assert_true(plot_depth(a) < plot_depth(b));
            else
                assert_true(a.x != b.x ? a.x < b.x : order[i - 1] < order[i]);
        }
    }
}

static void overlaps_fall_back_to_depth_and_then_insertion(void **state) {
    const struct plot plots[] = {
        {0.5, 0.5, 2, 2}, {0.5, -0.5, 2, 2}, {0, 0, 2, 2}, {-0.5, 0.5, 2, 2}, {0.5, 0, 1, 1.5}};
    const uint32_t expected[] = {4, 1, 2, 3, 0};
    assert_memory_equal(order_of(state, plots, COUNT_OF(plots)), expected, sizeof expected);
}

static void edges_that_touch_but_for_rounding_touch(void **state) {
    const struct plot plots[] = {{0.3, 0, 0.5, 0.5}, {0.1, 0, 0.2, 9}};
    assert_true(plots[1].x + plots[1].w > plots[0].x);
    assert_int_equal(order_of(state, plots, 2)[0], 1);
}

static int use_steps(void **state) {
    *state = calloc(1, sizeof(struct subject));
    return *state == NULL;
}

static int use_sorter(void **state) {
    return use_steps(state) ||
           isobake_sorter_create(0, &((struct subject *)*state)->sorter) != ISOBAKE_OK;
}

static int destroy_subject(void **state) {
    isobake_sorter_destroy(((struct subject *)*state)->sorter);
    free(*state);
    return 0;
}

int main(void) {
    const struct CMUnitTest either_way[] = {
        cmocka_unit_test(towns_have_no_pair_in_the_wrong_order),
        cmocka_unit_test(far_flung_towns_are_right),
        cmocka_unit_test(an_actor_circles_walls_and_a_building),
        cmocka_unit_test(crowds_that_overlap_are_right_whenever_any_order_is),
        cmocka_unit_test(squares_come_out_by_depth_and_are_right),
        cmocka_unit_test(each_crossing_of_walls_costs_one_pair),
    };
    const struct CMUnitTest sorter_alone[] = {
        cmocka_unit_test(depth_alone_gets_a_town_wrong),
        cmocka_unit_test(only_pairs_on_a_ring_are_ever_wrong),
        cmocka_unit_test(a_pile_too_thick_for_strips_is_still_right),
        cmocka_unit_test(a_grid_comes_out_as_tiled_paints_it),
        cmocka_unit_test(overlaps_fall_back_to_depth_and_then_insertion),
        cmocka_unit_test(edges_that_touch_but_for_rounding_touch),
    };
    return cmocka_run_group_tests(either_way, use_sorter, destroy_subject) +
           cmocka_run_group_tests(either_way, use_steps, destroy_subject) +
           cmocka_run_group_tests(sorter_alone, use_sorter, destroy_subject);
}
