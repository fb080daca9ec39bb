#include "support/testing.h"

#include "geometry/zoom.h"

#include <isobake/camera.h>

static const isobake_grid usual_grid = {0};

#define assert_near(a, b) assert_true(fabs((a) - (b)) < 1e-6)

static void assert_same_point(isobake_point a, isobake_point b) {
    assert_near(a.x, b.x);
    assert_near(a.y, b.y);
}

static isobake_point random_point(struct random *random, double low, double high) {
    double x = random_double(random, low, high);
    return (isobake_point){x, random_double(random, low, high)};
}

static isobake_camera random_camera(struct random *random) {
    isobake_grid grid = {random_int(random, 8, 256), random_int(random, 4, 128)};
    int width = random_int(random, 1, 2000), height = random_int(random, 1, 2000);
    isobake_camera camera = isobake_camera_make(grid, width, height);
    isobake_camera_zoom_at(&camera, (isobake_point){0, 0}, exp2(random_double(random, -6, 3)));
    isobake_camera_center_on_world(&camera, random_point(random, -1e5, 1e5));
    return camera;
}

static void fits_a_map(void **state) {
    (void)state;
    isobake_camera camera = isobake_camera_make(usual_grid, 960, 540);
    isobake_rect map = isobake_map_bounds(usual_grid, 48, 48, 96);
    assert_int_equal(isobake_camera_fit(&camera, map, 24), ISOBAKE_OK);
    assert_int_equal(lround(isobake_camera_zoom(&camera) * 1000), 297);
    isobake_tile middle = isobake_screen_to_tile(&camera, (isobake_point){480, 270});
    assert_int_equal(middle.x, 22);
    assert_int_equal(middle.y, 22);
    assert_near(isobake_world_to_screen(&camera, (isobake_point){map.x, map.y}).x, 24);
}

static void conversions_come_back(void **state) {
    (void)state;
    struct random random = {1};
    for (int i = 0; i < 5000; i++) {
        isobake_camera camera = random_camera(&random);
        isobake_point screen = random_point(&random, -500, 2500);
        double elevation = random_double(&random, -50, 200);
        isobake_point world = isobake_screen_to_world(&camera, screen);
        isobake_point position = isobake_screen_to_grid(&camera, screen, elevation);
        assert_same_point(isobake_world_to_screen(&camera, world), screen);
        assert_same_point(isobake_grid_to_screen(&camera, position, elevation), screen);

        isobake_tile tile = {random_int(&random, -999, 999), random_int(&random, -999, 999)};
        isobake_point within = random_point(&random, 0.001, 0.999);
        screen = isobake_grid_to_screen(&camera,
                                        (isobake_point){tile.x + within.x, tile.y + within.y}, 0);
        isobake_tile found = isobake_screen_to_tile(&camera, screen);
        assert_memory_equal(&found, &tile, sizeof tile);
    }
}

static void a_zoom_keeps_its_point_and_a_pan_moves_by_pixels(void **state) {
    (void)state;
    struct random random = {2};
    for (int i = 0; i < 5000; i++) {
        isobake_camera camera = random_camera(&random);
        isobake_point screen = random_point(&random, 0, 2000);
        isobake_point world = isobake_screen_to_world(&camera, screen);
        double zoom = exp2(random_double(&random, -8, 5)); /* some lie beyond the limits */
        assert_int_equal(isobake_camera_zoom_at(&camera, screen, zoom), ISOBAKE_OK);
        assert_near(isobake_camera_zoom(&camera), fmin(fmax(zoom, 1.0 / 64), 8));
        assert_same_point(isobake_world_to_screen(&camera, world), screen);
        isobake_camera_pan(&camera, 12.5, -7);
        assert_same_point(isobake_world_to_screen(&camera, world),
                          (isobake_point){screen.x - 12.5, screen.y + 7});
    }
}

static void visible_bounds_hold_every_point_of_the_screen(void **state) {
    (void)state;
    struct random random = {3};
    for (int i = 0; i < 5000; i++) {
        isobake_camera camera = random_camera(&random);
        isobake_rect viewport = isobake_camera_viewport(&camera);
        isobake_point share = random_point(&random, 0, 1);
        isobake_point screen = {share.x * viewport.w, share.y * viewport.h};
        isobake_tile first, last, tile = isobake_screen_to_tile(&camera, screen);
        isobake_camera_visible_tiles(&camera, &first, &last);
        assert_true(first.x <= tile.x && tile.x <= last.x && first.y <= tile.y && tile.y <= last.y);
        isobake_rect seen = isobake_camera_visible_world(&camera);
        assert_same_point(isobake_screen_to_world(&camera, screen),
                          (isobake_point){seen.x + share.x * seen.w, seen.y + share.y * seen.h});
    }
}

static void a_snapped_camera_agrees_with_the_protocol(void **state) {
    (void)state;
    struct random random = {4};
    for (int i = 0; i < 1000; i++) {
        isobake_camera camera = random_camera(&random), snapped = isobake_camera_snapped(&camera);
        isobake_point center = isobake_camera_center(&camera);
        isobake_rect viewport = isobake_camera_viewport(&camera);
        double zoom = isobake_camera_zoom(&camera);
        assert_same_point(isobake_world_to_screen(&snapped, (isobake_point){0, 0}),
                          (isobake_point){-viewport_origin(center.x, zoom, viewport.w),
                                          -viewport_origin(center.y, zoom, viewport.h)});
    }
}

static void a_changed_limit_clamps_at_once(void **state) {
    (void)state;
    isobake_camera camera = isobake_camera_make(usual_grid, 800, 600);
    isobake_camera_center_on_tile(&camera, (isobake_tile){500, 0});
    assert_same_point(isobake_camera_center(&camera), (isobake_point){16000, 8016});

    isobake_camera_set_bounds(&camera, (isobake_rect){0, 0, 4000, 2000});
    assert_near(isobake_camera_bounds(&camera).w, 4000);
    assert_same_point(isobake_camera_center(&camera), (isobake_point){4000, 2000});
    isobake_camera_set_visible_share(&camera, 1);
    assert_near(isobake_camera_visible_share(&camera), 1);
    assert_same_point(isobake_camera_center(&camera), (isobake_point){3600, 1700});
    isobake_camera_set_zoom_limits(&camera, 0.25, 0.5);
    assert_near(isobake_camera_min_zoom(&camera), 0.25);
    assert_near(isobake_camera_max_zoom(&camera), 0.5);
    assert_near(isobake_camera_zoom(&camera), 0.5);
    assert_same_point(isobake_camera_center(&camera), (isobake_point){3200, 1400});
    isobake_camera_resize(&camera, 1000, 600);
    assert_same_point(isobake_camera_center(&camera), (isobake_point){3000, 1400});
}

static void a_small_map_stays_steadily_in_view(void **state) {
    (void)state;
    struct random random = {5};
    isobake_rect map = isobake_map_bounds(usual_grid, 4, 3, 0);
    isobake_camera camera = isobake_camera_make(usual_grid, 960, 540);
    isobake_camera_set_bounds(&camera, map);
    isobake_camera_set_visible_share(&camera, 1);
    for (int i = 0; i < 2000; i++) {
        isobake_point before = isobake_camera_center(&camera);
        isobake_point move = random_point(&random, -300, 300);
        isobake_camera_pan(&camera, move.x, move.y);
        isobake_point after = isobake_camera_center(&camera);
        assert_true(fabs(after.x - before.x) <= fabs(move.x) + 1e-9);
        isobake_point corner = isobake_world_to_screen(&camera, (isobake_point){map.x, map.y});
        assert_true(corner.x >= 0 && corner.x + map.w <= 960);
        assert_true(corner.y >= 0 && corner.y + map.h <= 540);
        isobake_camera_pan(&camera, 0, 0);
        assert_same_point(isobake_camera_center(&camera), after);
    }
}

static void bad_input_changes_nothing(void **state) {
    (void)state;
    isobake_camera camera = isobake_camera_make(usual_grid, 800, 600), before = camera;
    const isobake_point middle = {400, 300};
    const isobake_status results[] = {
        isobake_camera_zoom_at(&camera, middle, 0),
        isobake_camera_zoom_at(&camera, middle, -1),
        isobake_camera_zoom_at(&camera, middle, NAN),
        isobake_camera_zoom_at(&camera, middle, INFINITY),
        isobake_camera_zoom_at(&camera, (isobake_point){NAN, 0}, 2),
        isobake_camera_pan(&camera, 0, INFINITY),
        isobake_camera_fit(&camera, (isobake_rect){0, 0, -1, 5}, 0),
        isobake_camera_fit(&camera, (isobake_rect){0, 0, 5, 5}, NAN),
        isobake_camera_resize(&camera, -1, 5),
        isobake_camera_set_zoom_limits(&camera, 2, 1),
        isobake_camera_set_zoom_limits(&camera, 0, 1),
        isobake_camera_set_bounds(&camera, (isobake_rect){NAN, 0, 5, 5}),
        isobake_camera_set_visible_share(&camera, 1.5),
    };
    for (size_t i = 0; i < sizeof results / sizeof *results; i++)
        assert_int_equal(results[i], ISOBAKE_BAD_REQUEST);
    assert_memory_equal(&camera, &before, sizeof camera);
    assert_int_equal(isobake_screen_to_tile(&camera, (isobake_point){NAN, 0}).x, 0);
    assert_true(isobake_screen_to_tile(&camera, (isobake_point){0, 1e300}).x > 1000000000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fits_a_map),
        cmocka_unit_test(conversions_come_back),
        cmocka_unit_test(a_zoom_keeps_its_point_and_a_pan_moves_by_pixels),
        cmocka_unit_test(visible_bounds_hold_every_point_of_the_screen),
        cmocka_unit_test(a_snapped_camera_agrees_with_the_protocol),
        cmocka_unit_test(a_changed_limit_clamps_at_once),
        cmocka_unit_test(a_small_map_stays_steadily_in_view),
        cmocka_unit_test(bad_input_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
