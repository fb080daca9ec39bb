/* Geometry allocates while it is set up, and never after. */
#include "geometry/checks.h"

#include "geometry/pathfinder.h"
#include "support/counted_allocations.h"

enum { SIDE = 48, TILES = SIDE * SIDE };

struct geometry_objects {
    isobake_terrain *terrain, *endless;
    isobake_pathfinder *finder;
    isobake_flow *flow;
    isobake_curve *curve;
};

static isobake_ground all_but_the_origin(void *context, isobake_tile tile) {
    (void)context;
    return (isobake_ground){1, 0, tile.x || tile.y ? 2 : 0};
}

static isobake_status kit_init(struct geometry_objects *objects) {
    isobake_terrain_functions functions = {sizeof functions, .ground = all_but_the_origin};
    *objects = (struct geometry_objects){0};
    isobake_status status = isobake_terrain_create(USUAL_GRID, SIDE, SIDE, &objects->terrain);
    status = status ? status : isobake_terrain_create_endless(&functions, &objects->endless);
    status = status ? status : isobake_pathfinder_create(TILES, &objects->finder);
    status = status ? status : isobake_flow_create(SIDE, SIDE, &objects->flow);
    return status ? status : isobake_curve_create(USUAL_GRID, TILES, &objects->curve);
}

static void kit_finish(struct geometry_objects *objects) {
    isobake_curve_destroy(objects->curve);
    isobake_flow_destroy(objects->flow);
    isobake_pathfinder_destroy(objects->finder);
    isobake_terrain_destroy(objects->endless);
    isobake_terrain_destroy(objects->terrain);
}

static void walk(const struct geometry_objects *objects, const isobake_terrain *terrain) {
    isobake_tile nodes[TILES], from = {2, 2}, to = {20, 14};
    isobake_path path = {.size = sizeof path, .nodes = nodes, .capacity = TILES};
    isobake_pose pose;
    isobake_flow_step step;
    assert_fine(isobake_find_path(objects->finder, terrain, from, TILE(9000, 0), &path));
    assert_false(path.found);
    assert_fine(isobake_find_path(objects->finder, terrain, from, to, &path));
    assert_fine(isobake_simplify_path(terrain, nodes, &path.count));
    assert_fine(isobake_curve_set_tiles(objects->curve, nodes, path.count));
    assert_fine(isobake_curve_sample(objects->curve, 100, &pose));
    assert_fine(isobake_curve_project(objects->curve, pose.world, &pose));
    assert_fine(isobake_flow_build(objects->flow, terrain, TILE(0, 0), &to, 1));
    assert_true(isobake_flow_at(objects->flow, from, &step));
}

static void build(const isobake_terrain *terrain) {
    isobake_camera camera = isobake_camera_make(USUAL_GRID, 960, 540);
    isobake_box box = {{4, 4, 3, 2}, 0, 64};
    isobake_point outline[6];
    isobake_site site;
    isobake_surface surface;
    isobake_pin pin;
    isobake_sighting sighting;
    isobake_tile tile;
    assert_fine(isobake_footprint_site(terrain, box.footprint, &site));
    assert_fine(isobake_box_screen_silhouette(&camera, box, outline));
    assert_fine(isobake_box_label(box, &pin));
    assert_fine(isobake_terrain_surface(terrain, pin.position, &surface));
    assert_fine(isobake_pin_sight(&camera, pin, 0, &sighting));
    assert_true(isobake_point_in_polygon(sighting.screen, outline, 6));
    assert_true(isobake_hit_screen(terrain, &camera, sighting.screen, &tile));
}

static void nothing_is_allocated_after_set_up(void **state) {
    (void)state;
    struct geometry_objects objects;
    assert_fine(kit_init(&objects));
    assert_true(allocations > 0);
    allocations = 0;
    for (int i = 0; i < TILES; i++) {
        isobake_tile tile = {i % SIDE, i / SIDE};
        assert_fine(
            isobake_terrain_set_ground(objects.terrain, tile, (isobake_ground){1, 0, 1 + i % 7}));
        assert_fine(isobake_terrain_set_height(objects.terrain, tile, (int16_t)(i % 11)));
    }
    walk(&objects, objects.terrain);
    walk(&objects, objects.endless);
    build(objects.terrain);
    build(objects.endless);
    assert_int_equal(allocations, 0);
    kit_finish(&objects);
}

static void every_allocation_may_fail(void **state) {
    (void)state;
    isobake_status status = ISOBAKE_NO_MEMORY;
    for (doomed = 1; status != ISOBAKE_OK; doomed++) {
        struct geometry_objects objects;
        isobake_pathfinder growing = {.max_nodes = 3000};
        isobake_path path = {.size = sizeof path};
        allocations = 0;
        status = kit_init(&objects);
        if (status == ISOBAKE_OK)
            status = isobake_find_path(&growing, objects.endless, TILE(1, 1), TILE(900, 0), &path);
        assert_int_equal(status, allocations >= doomed ? ISOBAKE_NO_MEMORY : ISOBAKE_OK);
        pathfinder_finish(&growing);
        kit_finish(&objects);
    }
    doomed = 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_is_allocated_after_set_up),
        cmocka_unit_test(every_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
