/* The order of boxes with heights, against a depth buffer. */
#include "support/testing.h"
#include "support/town.h"

#include "base/array.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_BOXES = 40, TILE_H = 32, SIDE = 4 };

static const isobake_grid grid = {64, TILE_H};

static void sort_boxes(const isobake_box *boxes, size_t count, uint32_t *places) {
    isobake_sorter *sorter;
    const uint32_t *order;
    assert_int_equal(isobake_sorter_create(count, &sorter), ISOBAKE_OK);
    for (size_t i = 0; i < count; i++)
        assert_int_equal(isobake_sorter_add_box(sorter, grid, boxes[i]), ISOBAKE_OK);
    isobake_sorter_sort(sorter);
    assert_int_equal(isobake_sorter_order(sorter, &order, &count), ISOBAKE_OK);
    memset(places, 0xff, count * sizeof *places);
    for (uint32_t place = 0; place < count; place++) {
        assert_int_equal(places[order[place]], UINT32_MAX);
        places[order[place]] = place;
    }
    isobake_sorter_destroy(sorter);
}

/* The ray through a pixel is (x + t, y + t, t), with z in tile heights. This is the t at which it
 * leaves the box towards the viewer, or -1 if it misses. */
static double depth_at(isobake_box box, double x, double y) {
    isobake_footprint under = box.footprint;
    double enters = fmax(fmax(under.x - x, under.y - y), box.base / TILE_H);
    double leaves =
        fmin(fmin(under.x + under.w - x, under.y + under.d - y), (box.base + box.height) / TILE_H);
    return enters <= leaves ? leaves + 100 : -1;
}

/* A flat box on the ground goes by its footprint, so none lies under another that is on it too. */
static bool intersect(isobake_box a, isobake_box b) {
    return isobake_footprints_collide(a.footprint, b.footprint) &&
           ((a.base < b.base + b.height && b.base < a.base + a.height) ||
            (a.base == b.base && (a.base == 0 || a.height == b.height)));
}

static size_t random_scene(struct random *random, isobake_box *boxes) {
    size_t count = 0;
    int longest = random_int(random, 2, 12);
    for (int tries = random_int(random, 4, 120); tries-- > 0 && count < MAX_BOXES;) {
        int steps[6];
        for (int i = 0; i < 6; i++)
            steps[i] = i < 3 ? random_int(random, 0, 4 * SIDE - 1) : random_int(random, 1, longest);
        isobake_box box = {{steps[0] / 4.0, steps[1] / 4.0, steps[3] / 4.0, steps[4] / 4.0},
                           steps[2] % 3 ? (steps[2] - 2) * 8 : 0,
                           (steps[5] - 1) * 8};
        size_t clear = 0;
        while (clear < count && !intersect(box, boxes[clear]))
            clear++;
        if (clear == count)
            boxes[count++] = box;
    }
    return count;
}

/* Sets a bit in `behind[i]` for each box that box i hides somewhere, and counts the pixels at which
 * the painted box is not the nearest. Two rays in each quarter-tile square miss no face. */
static int wrong_pixels(const isobake_box *boxes, size_t count, const uint32_t *places,
                        uint64_t *behind) {
    int wrong = 0;
    for (int ray = 0; ray < 56 * 56 * 2; ray++) {
        int column = ray / 2 % 56 - 26, row = ray / 2 / 56 - 26;
        double x = (column + (ray % 2 ? 0.3 : 0.7)) / 4, y = (row + 0.5) / 4, depths[MAX_BOXES];
        size_t hits[MAX_BOXES], hit_count = 0, nearest = 0, painted = 0;
        for (size_t i = 0; i < count; i++)
            if ((depths[hit_count] = depth_at(boxes[i], x, y)) >= 0)
                hits[hit_count++] = i;
        for (size_t i = 0; i < hit_count; i++) {
            nearest = depths[i] > depths[nearest] ? i : nearest;
            painted = places[hits[i]] > places[hits[painted]] ? i : painted;
        }
        wrong += hit_count && depths[painted] < depths[nearest];
        for (size_t i = 0; i < hit_count; i++)
            for (size_t j = 0; j < hit_count; j++)
                behind[hits[i]] |= (uint64_t)(depths[j] < depths[i]) << hits[j];
    }
    return wrong;
}

static bool some_order_is_right(const uint64_t *behind, size_t count) {
    uint64_t painted = 0;
    for (size_t round = 0; round < count; round++)
        for (size_t i = 0; i < count; i++)
            painted |= (uint64_t) !(behind[i] & ~painted) << i;
    return painted == (UINT64_C(1) << count) - 1;
}

static void the_picture_is_a_depth_buffers_wherever_some_order_gives_that(void **state) {
    (void)state;
    int orderly = 0, cyclic = 0;
    for (uint64_t seed = 0; seed < 300; seed++) {
        isobake_box boxes[MAX_BOXES];
        uint32_t places[MAX_BOXES];
        uint64_t behind[MAX_BOXES] = {0};
        size_t count = random_scene(&(struct random){seed}, boxes);
        sort_boxes(boxes, count, places);
        int wrong = wrong_pixels(boxes, count, places, behind);
        if (!some_order_is_right(behind, count))
            cyclic++;
        else if (orderly++, wrong)
            fail_msg("seed %d: %d pixels are wrong", (int)seed, wrong);
    }
    assert_true(orderly > 200 && cyclic > 0);
}

static void a_flat_town_keeps_its_order_with_or_without_a_bird(void **state) {
    (void)state;
    enum { COUNT = 2000 };
    static isobake_box boxes[COUNT + 1];
    static uint32_t places[COUNT + 1];
    struct plot *town = town_create(7, COUNT);
    isobake_sorter *sorter;
    assert_int_equal(isobake_sorter_create(COUNT, &sorter), ISOBAKE_OK);
    const uint32_t *flat = sort_plots(sorter, town, COUNT);
    for (int i = 0; i < COUNT; i++)
        boxes[i] = (isobake_box){{town[i].x, town[i].y, town[i].w, town[i].d}, 0, i % 4 * 20};
    boxes[COUNT] = (isobake_box){{-1e4, 1e4, 1, 1}, 100, 8};
    for (size_t birds = 0; birds < 2; birds++) {
        sort_boxes(boxes, COUNT + birds, places);
        for (int i = 1; i < COUNT; i++)
            assert_true(places[flat[i - 1]] < places[flat[i]]);
    }
    isobake_sorter_destroy(sorter);
    free(town);
}

static void boxes_that_touch_or_intersect_go_as_a_player_expects(void **state) {
    (void)state;
    const isobake_footprint cell = {0, 0, 1, 1}, back = {0.1, 0.1, 0.2, 0.2},
                            front = {0.7, 0.7, 0.2, 0.2};
    const isobake_box pairs[][2] = {
        {{cell, 0, 34}, {back, 32, 40}},          /* an actor sunk into a crate's lid */
        {{front, 0, 40}, {cell, 32, 0}},          /* a head that pokes through a deck */
        {{back, 5, 40}, {cell, 0, 96}},           /* a jump behind a tree's trunk */
        {{cell, 32, 0}, {back, 32, 0}},           /* a coin on a deck */
        {{{0.5, 0, 1, 1}, 32, 0}, {back, 32, 40}} /* the next floor tile, under wide art */
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        uint32_t places[2];
        sort_boxes(pairs[i], 2, places);
        assert_int_equal(places[0], 0);
    }
}

static void a_cycle_is_cut_at_the_same_place_however_it_moves_or_was_added(void **state) {
    (void)state;
    /* The post is behind the low beam, which is under the high one, which is behind the post. */
    const isobake_box cycle[] = {
        {{1, 0, 1, 1}, 0, 96}, {{0, 1, 3, 1}, 0, 32}, {{0, 0, 1, 3}, 32, 32}};
    uint32_t first[3], places[3];
    uint64_t behind[3] = {0};
    sort_boxes(cycle, 3, first);
    wrong_pixels(cycle, 3, first, behind);
    assert_false(some_order_is_right(behind, 3));
    for (int frame = 0; frame < 60; frame++) {
        isobake_box moved[3];
        for (int i = 0; i < 3; i++) {
            moved[(i + frame) % 3] = cycle[i];
            moved[(i + frame) % 3].footprint.x += frame * 0.375;
        }
        sort_boxes(moved, 3, places);
        for (int i = 0; i < 3; i++)
            assert_int_equal(places[(i + frame) % 3], first[i]);
    }
}

static void a_pile_beyond_the_budget_still_lists_each_box_once(void **state) {
    (void)state;
    enum { COUNT = 8000 };
    static isobake_box boxes[COUNT];
    static uint32_t places[COUNT];
    struct random random = {3};
    for (int i = 0; i < COUNT; i++)
        boxes[i] = (isobake_box){{random_double(&random, 0, 1), 0, 1, 1}, i % 7, i % 11};
    sort_boxes(boxes, COUNT, places);
}

static void a_bare_footprint_is_taller_than_any_box(void **state) {
    (void)state;
    isobake_sorter *sorter;
    const uint32_t *order;
    assert_int_equal(isobake_sorter_create(2, &sorter), ISOBAKE_OK);
    isobake_sorter_add(sorter, 1, 0, 1, 1);
    isobake_sorter_add_box(sorter, grid, (isobake_box){{0, 0, 1, 1}, 8, 8});
    assert_int_equal(isobake_sorter_reserve(sorter, 3), ISOBAKE_OK);
    isobake_sorter_add(sorter, 0, 1, 1, 1);
    isobake_sorter_sort(sorter);
    assert_int_equal(isobake_sorter_order(sorter, &order, &(size_t){0}), ISOBAKE_OK);
    assert_int_equal(order[0], 1);
    isobake_sorter_destroy(sorter);
}

static void a_box_that_is_not_finite_is_refused(void **state) {
    (void)state;
    isobake_sorter *sorter;
    assert_int_equal(isobake_sorter_create(1, &sorter), ISOBAKE_OK);
    const isobake_box bad[] = {{.base = NAN}, {.height = -1}, {.height = INFINITY}, {.base = 2e10}};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_int_equal(isobake_sorter_add_box(sorter, grid, bad[i]), ISOBAKE_BAD_REQUEST);
    assert_int_equal(isobake_sorter_count(sorter), 0);
    isobake_sorter_destroy(sorter);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_picture_is_a_depth_buffers_wherever_some_order_gives_that),
        cmocka_unit_test(a_flat_town_keeps_its_order_with_or_without_a_bird),
        cmocka_unit_test(boxes_that_touch_or_intersect_go_as_a_player_expects),
        cmocka_unit_test(a_cycle_is_cut_at_the_same_place_however_it_moves_or_was_added),
        cmocka_unit_test(a_pile_beyond_the_budget_still_lists_each_box_once),
        cmocka_unit_test(a_bare_footprint_is_taller_than_any_box),
        cmocka_unit_test(a_box_that_is_not_finite_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
