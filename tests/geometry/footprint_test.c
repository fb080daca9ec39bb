/* Terrains, and what stands on them. */
#include "geometry/checks.h"

#define FOOTPRINT(...) ((isobake_footprint){__VA_ARGS__})

/* Flat, but for corner (3, 3) at 40 px and a blocked tile (6, 6) that is raised by 18. */
static isobake_terrain *create_knoll(void) {
    isobake_terrain *terrain;
    assert_fine(isobake_terrain_create(USUAL_GRID, 8, 8, &terrain));
    for (int i = 0; i < 64; i++)
        assert_fine(
            isobake_terrain_set_ground(terrain, TILE(i % 8, i / 8), (isobake_ground){1, 0, 1}));
    assert_fine(isobake_terrain_set_height(terrain, TILE(3, 3), 40));
    assert_fine(isobake_terrain_set_ground(terrain, TILE(6, 6), (isobake_ground){2, 18, 0}));
    return terrain;
}

static void only_good_writes_raise_the_version(void **state) {
    (void)state;
    isobake_terrain *terrain = create_knoll();
    assert_int_equal(isobake_terrain_version(terrain), 66);
    assert_bad(isobake_terrain_set_ground(terrain, TILE(8, 0), (isobake_ground){1, 0, 1}));
    assert_bad(isobake_terrain_set_ground(terrain, TILE(0, 0), (isobake_ground){1, INT32_MIN, 1}));
    assert_bad(isobake_terrain_set_ground(terrain, TILE(0, 0), (isobake_ground){1, 0, 65536}));
    assert_bad(isobake_terrain_set_height(terrain, TILE(9, 8), 1));
    assert_int_equal(isobake_terrain_version(terrain), 66);
    assert_fine(isobake_terrain_set_height(terrain, TILE(8, 8), -7));
    assert_int_equal(isobake_terrain_height(terrain, TILE(8, 8)), -7);
    assert_fine(isobake_terrain_set_ground(terrain, TILE(0, 0), (isobake_ground){0, 5, 5}));
    assert_int_equal(isobake_terrain_ground(terrain, TILE(0, 0)).cost, 0);
    isobake_terrain_destroy(terrain);

    assert_bad(isobake_terrain_create(USUAL_GRID, 0, 5, &terrain));
    assert_int_equal(isobake_terrain_create(USUAL_GRID, INT32_MAX, 9, &terrain), ISOBAKE_TOO_LARGE);
    isobake_terrain_functions none = {.size = sizeof none};
    assert_bad(isobake_terrain_create_endless(&none, &terrain));
    assert_fine(isobake_terrain_create((isobake_grid){63, 31}, 2, 2, &terrain));
    assert_bad(isobake_terrain_set_height(terrain, TILE(1, 1), 5));
    isobake_terrain_destroy(terrain);
}

static void heights_are_interpolated_between_corners(void **state) {
    (void)state;
    isobake_terrain *terrain = create_knoll();
    const double cases[][5] = {/* x, y, elevation, slope */
                               {3, 3, 40, -40, -40},     {2.5, 2.5, 10, 20, 20},
                               {2.75, 3.5, 15, 20, -30}, {6.5, 6.5, 18, 0, 0},
                               {-1, 3, 0, 0, 0},         {1e300, 0, 0, 0, 0}};
    isobake_surface surface;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_fine(isobake_terrain_surface(terrain, POINT(cases[i][0], cases[i][1]), &surface));
        assert_within(surface.elevation, cases[i][2], 0);
        assert_pair(surface.slope, cases[i][3], cases[i][4]);
    }
    assert_bad(isobake_terrain_surface(terrain, POINT(NAN, 0), &surface));
    isobake_terrain_destroy(terrain);

    int16_t pixels;
    assert_fine(isobake_height_to_pixels(-0.625, 4, &pixels));
    assert_int_equal(pixels, -2);
    assert_bad(isobake_height_to_pixels(4096, 8, &pixels));
    assert_bad(isobake_height_to_pixels(NAN, 1, &pixels));
}

static void footprints_take_tiles_and_collide(void **state) {
    (void)state;
    isobake_tile first, last;
    isobake_footprint house = {4, 4, 3, 2};
    assert_fine(isobake_footprint_tiles(house, &first, &last));
    assert_pair(first, 4, 4);
    assert_pair(last, 6, 5);
    assert_fine(isobake_footprint_tiles(FOOTPRINT(-0.5, 2, 1, 0), &first, &last));
    assert_pair(first, -1, 2);
    assert_pair(last, 0, 2);
    assert_true(isobake_footprints_collide(house, FOOTPRINT(6.9, 5.9, 1, 1)));
    assert_true(isobake_footprints_collide(FOOTPRINT(5, 5, 0, 0), house));
    assert_false(isobake_footprints_collide(house, FOOTPRINT(7, 4, 1, 1)));
    assert_false(isobake_footprints_collide(house, FOOTPRINT(4, 3, 1, 1)));

    const isobake_footprint bad[] = {
        {NAN, 4, 1, 1}, {6, 5, -1, 1}, {4, 4, INFINITY, 1}, {4, 4, 1, NAN}, {4, -2e9, 1, 4e9}};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        assert_bad(isobake_footprint_tiles(bad[i], &first, &last));
        assert_false(isobake_footprints_collide(house, bad[i]));
    }
}

static void a_site_is_the_ground_under_a_footprint(void **state) {
    (void)state;
    isobake_terrain *terrain = create_knoll();
    const struct {
        isobake_footprint footprint;
        isobake_site site;
    } cases[] = {{{4, 4, 3, 2}, {0, 0, true, true}},
                 {{2, 2, 2, 2}, {0, 40, false, true}},
                 {{2.5, 2.5, 0.25, 0.5}, {10, 30, false, true}},
                 {{6, 6, 1, 1}, {18, 18, true, false}},
                 {{5, 6, 2, 1}, {0, 18, false, false}},
                 {{7, 0, 2, 1}, {0, 0, true, false}}};
    isobake_site site;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_fine(isobake_footprint_site(terrain, cases[i].footprint, &site));
        assert_within(site.lowest, cases[i].site.lowest, 0);
        assert_within(site.highest, cases[i].site.highest, 0);
        assert_int_equal(site.level, cases[i].site.level);
        assert_int_equal(site.open, cases[i].site.open);
    }
    assert_int_equal(isobake_footprint_site(terrain, FOOTPRINT(-1e9, -1e9, 2e9, 2e9), &site),
                     ISOBAKE_TOO_LARGE);
    isobake_terrain_destroy(terrain);
}

static void a_label_lands_atop_its_building(void **state) {
    (void)state;
    isobake_camera camera = isobake_camera_make(USUAL_GRID, 960, 540);
    assert_fine(isobake_camera_fit(&camera, isobake_map_bounds(USUAL_GRID, 48, 48, 96), 24));
    isobake_pin label;
    isobake_sighting sighting;
    assert_fine(isobake_box_label((isobake_box){{4, 4, 3, 2}, 0, 64}, &label));
    assert_fine(isobake_pin_sight(&camera, label, 0, &sighting));
    assert_int_equal(lround(sighting.screen.x), 485);
    assert_int_equal(lround(sighting.screen.y), 87);
    assert_true(sighting.in_view);
}

static void sounds_pan_across_the_screen(void **state) {
    (void)state;
    isobake_camera camera = isobake_camera_make(USUAL_GRID, 640, 480);
    isobake_sighting sighting;
    assert_fine(isobake_pin_sight(&camera, (isobake_pin){{5, 0}, 900}, 0, &sighting));
    assert_within(sighting.pan, 0.5, 0); /* height moves nothing sideways */
    assert_false(sighting.in_view);
    assert_fine(isobake_pin_sight(&camera, (isobake_pin){{0, 11}, 0}, 0, &sighting));
    assert_true(sighting.pan == -1 && !sighting.in_view);
    assert_fine(isobake_pin_sight(&camera, (isobake_pin){{0, 11}, 0}, 32, &sighting));
    assert_true(sighting.in_view);
    assert_bad(isobake_pin_sight(&camera, (isobake_pin){{0, 0}, NAN}, 0, &sighting));
}

static void a_box_has_six_corners(void **state) {
    (void)state;
    isobake_box box = {{4, 4, 3, 2}, 10, 64};
    const isobake_point expected[] = {{0, 54},   {96, 102},  {96, 166},
                                      {32, 198}, {-64, 150}, {-64, 86}};
    isobake_point outline[6];
    assert_fine(isobake_box_silhouette(USUAL_GRID, box, outline));
    for (int i = 0; i < 6; i++)
        assert_pair(outline[i], expected[i].x, expected[i].y);
    assert_true(isobake_point_in_polygon(POINT(0, 60), outline, 6));
    assert_false(isobake_point_in_polygon(POINT(90, 60), outline, 6));

    isobake_camera camera = isobake_camera_make(USUAL_GRID, 0, 0);
    isobake_rect bounds;
    assert_fine(isobake_camera_zoom_at(&camera, POINT(0, 0), 2));
    assert_fine(isobake_box_screen_bounds(&camera, box, &bounds));
    assert_pair(bounds, -128, 108);
    assert_pair(POINT(bounds.w, bounds.h), 320, 288);
    box.height = -1;
    assert_bad(isobake_box_screen_bounds(&camera, box, &bounds));
    assert_bad(isobake_box_silhouette(USUAL_GRID, (isobake_box){.base = INFINITY}, outline));
}

static void a_point_on_a_border_has_one_owner(void **state) {
    (void)state;
    for (int i = 0; i < 64 * 32; i++) {
        isobake_point point = {(i & 63) - 32, i >> 6};
        int owners = 0;
        for (int j = 0; j < 9; j++) {
            isobake_tile tile = {j % 3 - 1, j / 3 - 1};
            isobake_point outline[6];
            isobake_box_silhouette(USUAL_GRID, (isobake_box){{tile.x, tile.y, 1, 1}, 0, 0},
                                   outline);
            owners += isobake_point_in_polygon(point, outline, 6);
            owners += 10 * isobake_point_in_tile(USUAL_GRID, point, tile, 0);
        }
        assert_int_equal(owners, 11);
    }
    assert_true(isobake_point_in_tile(USUAL_GRID, POINT(32, -8), TILE(1, 0), 40));
    assert_false(isobake_point_in_tile(USUAL_GRID, POINT(NAN, 0), TILE(0, 0), 0));

    const isobake_point notched[] = {{0, 0}, {4, 3}, {8, 0}, {8, 6}, {0, 6}, {NAN, 0}};
    assert_true(isobake_point_in_polygon(POINT(1, 3), notched, 5));
    assert_false(isobake_point_in_polygon(POINT(4, 1), notched, 5));
    assert_false(isobake_point_in_polygon(POINT(-INFINITY, 4), notched, 5));
    assert_false(isobake_point_in_polygon(POINT(1, 3), notched, 6));
    assert_false(isobake_point_in_polygon(POINT(1, 3), NULL, 0));
}

static void a_wall_along_the_line_of_sight_is_invisible(void **state) {
    (void)state;
    assert_true(isobake_wall_is_edge_on(USUAL_GRID, POINT(2, 5), POINT(9, 12)));
    assert_true(isobake_wall_is_edge_on(USUAL_GRID, POINT(9, 12.01), POINT(2, 5)));
    assert_false(isobake_wall_is_edge_on(USUAL_GRID, POINT(2, 5), POINT(9, 5)));
    assert_false(isobake_wall_is_edge_on(USUAL_GRID, POINT(2, 5), POINT(5, 2)));
    assert_false(isobake_wall_is_edge_on(USUAL_GRID, POINT(2, 5), POINT(INFINITY, INFINITY)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_good_writes_raise_the_version),
        cmocka_unit_test(heights_are_interpolated_between_corners),
        cmocka_unit_test(footprints_take_tiles_and_collide),
        cmocka_unit_test(a_site_is_the_ground_under_a_footprint),
        cmocka_unit_test(a_label_lands_atop_its_building),
        cmocka_unit_test(sounds_pan_across_the_screen),
        cmocka_unit_test(a_box_has_six_corners),
        cmocka_unit_test(a_point_on_a_border_has_one_owner),
        cmocka_unit_test(a_wall_along_the_line_of_sight_is_invisible),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
