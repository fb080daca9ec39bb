#include "geometry/checks.h"

enum { MOST = 200 };

static isobake_pose sample(const isobake_curve *curve, double distance) {
    isobake_pose pose;
    assert_fine(isobake_curve_sample(curve, distance, &pose));
    return pose;
}

static double apart(isobake_point a, isobake_point b) {
    return hypot(a.x - b.x, a.y - b.y);
}

static void each_step_has_its_facing(void **state) {
    (void)state;
    const isobake_point steps[] = {{-1, -1}, {0, -1}, {1, -1}, {1, 0},
                                   {1, 1},   {0, 1},  {-1, 1}, {-1, 0}};
    for (int i = 0; i < 8; i++)
        assert_int_equal(isobake_facing_of(steps[i]), i);
    assert_int_equal(isobake_facing_of(POINT(10, 4)), ISOBAKE_SOUTH_EAST);
    assert_int_equal(isobake_facing_of(POINT(10, -4.2)), ISOBAKE_EAST);
    assert_int_equal(isobake_facing_of(POINT(0, 0)), ISOBAKE_SOUTH);
    assert_int_equal(isobake_facing_of(POINT(NAN, -1)), ISOBAKE_SOUTH);
}

static void is_measured_in_world_pixels(void **state) {
    (void)state;
    isobake_curve *curve;
    const isobake_tile tiles[] = {{0, 0}, {1, 1}, {1, 1}, {2, 0}};
    assert_fine(isobake_curve_create(USUAL_GRID, 4, &curve));
    assert_fine(isobake_curve_set_tiles(curve, tiles, 4));
    assert_within(isobake_curve_length(curve), 32 + 64, 0);
    assert_pair(sample(curve, 16).position, 1, 1);
    assert_int_equal(sample(curve, 31).facing, ISOBAKE_SOUTH);
    assert_int_equal(sample(curve, 32).facing, ISOBAKE_EAST);
    assert_pair(sample(curve, 48).world, 16, 48);
    assert_pair(sample(curve, -5).position, 0.5, 0.5);
    assert_pair(sample(curve, 1e300).position, 2.5, 0.5);
    assert_int_equal(sample(curve, 1e300).facing, ISOBAKE_EAST);

    isobake_pose pose;
    assert_fine(isobake_curve_project(curve, POINT(10, 38), &pose)); /* as near to both legs */
    assert_within(pose.distance, 22, 0);
    assert_fine(isobake_curve_set_tiles(curve, tiles + 3, 1));
    assert_pair(sample(curve, 7).position, 2.5, 0.5);
    assert_fine(isobake_curve_project(curve, POINT(1e300, 0), &pose));
    assert_pair(pose.position, 2.5, 0.5);
    isobake_curve_destroy(curve);
}

static isobake_point walk(const isobake_point *world, size_t count, double distance) {
    for (const isobake_point *at = world; at + 1 < world + count; at++) {
        double length = apart(at[0], at[1]), share = distance / length;
        if (distance < length)
            return POINT(at->x + (at[1].x - at->x) * share, at->y + (at[1].y - at->y) * share);
        distance -= length;
    }
    return world[count - 1];
}

static void samples_and_projections_equal_a_plain_walk(void **state) {
    (void)state;
    struct random random = {1};
    isobake_curve *curve;
    assert_fine(isobake_curve_create(USUAL_GRID, MOST, &curve));
    for (int round = 0; round < 100; round++) {
        isobake_point points[MOST], world[MOST], at = {0, 0};
        size_t count = round ? (size_t)random_int(&random, 1, MOST) : MOST;
        for (size_t i = 0; i < count; i++) {
            double stride = random_int(&random, 0, 9) ? 0.2 * random_int(&random, 0, 5) : 40;
            at.x += random_double(&random, -stride, stride);
            at.y += random_double(&random, -stride, stride);
            points[i] = at;
            world[i] = isobake_grid_to_world(USUAL_GRID, at, 0);
        }
        assert_fine(isobake_curve_set_points(curve, points, count));
        isobake_point aside = {random_double(&random, -900, 900),
                               random_double(&random, -900, 900)};
        isobake_pose nearest;
        assert_fine(isobake_curve_project(curve, aside, &nearest));
        assert_within(apart(nearest.world, walk(world, count, nearest.distance)), 0, 1e-6);
        for (int i = 0; i <= 300; i++) {
            double distance = isobake_curve_length(curve) * i / 300;
            isobake_point expected = walk(world, count, distance);
            assert_pair(sample(curve, distance).world, expected.x, expected.y);
            assert_true(apart(aside, nearest.world) <= apart(aside, expected) + 1e-6);
        }
    }
    isobake_curve_destroy(curve);
}

static void bad_input_leaves_it_as_it_was(void **state) {
    (void)state;
    isobake_curve *curve;
    isobake_pose pose;
    const isobake_point points[] = {{0, 0}, {1, 1}, {NAN, 0}, {0, 1e300}};
    assert_bad(isobake_curve_create(USUAL_GRID, 0, &curve));
    assert_int_equal(isobake_curve_create(USUAL_GRID, SIZE_MAX, &curve), ISOBAKE_TOO_LARGE);
    assert_fine(isobake_curve_create(USUAL_GRID, 3, &curve));
    assert_bad(isobake_curve_sample(curve, 0, &pose));
    assert_bad(isobake_curve_project(curve, points[0], &pose));
    assert_fine(isobake_curve_set_points(curve, points, 2));
    assert_bad(isobake_curve_set_points(curve, points, 0));
    assert_bad(isobake_curve_set_points(curve, points + 1, 2));
    assert_bad(isobake_curve_set_points(curve, points + 3, 1));
    assert_int_equal(isobake_curve_set_points(curve, points, 4), ISOBAKE_TOO_LARGE);
    assert_bad(isobake_curve_sample(curve, NAN, &pose));
    assert_bad(isobake_curve_sample(curve, INFINITY, &pose));
    assert_bad(isobake_curve_project(curve, points[2], &pose));
    assert_within(isobake_curve_length(curve), 32, 0);
    isobake_curve_destroy(curve);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_step_has_its_facing),
        cmocka_unit_test(is_measured_in_world_pixels),
        cmocka_unit_test(samples_and_projections_equal_a_plain_walk),
        cmocka_unit_test(bad_input_leaves_it_as_it_was),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
