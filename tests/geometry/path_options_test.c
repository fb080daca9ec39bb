/* Searches with options, against a plain search that relaxes every step until nothing changes. */
#include "support/testing.h"

#include "support/plain_paths.h"

#include <isobake/path.h>

#include <stdlib.h>
#include <string.h>

enum { MAX_NODES = 1 << 18, MAX_PATH = 4096 };

static isobake_pathfinder *finder;
static isobake_tile nodes[MAX_PATH];
static int32_t elevations[MAX_PATH];

static isobake_path search(const isobake_terrain *terrain, isobake_tile from, isobake_tile to,
                           isobake_path_options options) {
    isobake_path path = {sizeof path, nodes, MAX_PATH, .elevations = elevations};
    options.size = sizeof options;
    assert_int_equal(isobake_find_path_with(finder, terrain, from, to, &options, &path),
                     ISOBAKE_OK);
    return path;
}

static bool is_at(isobake_tile tile, int x, int y) {
    return tile.x == x && tile.y == y;
}

/* Flat ground */

static void relax_yard(const struct yard *yard, isobake_tile from, bool four,
                       int64_t costs[YARD_SIDE][YARD_SIDE]) {
    memset(costs, NO_WAY, sizeof(int64_t) * YARD_TILES);
    costs[from.y][from.x] = 0;
    for (bool changed = true; changed;) {
        changed = false;
        for (int i = 0; i < 9 * YARD_TILES; i++) {
            isobake_tile a = {i / 9 % YARD_SIDE, i / 9 / YARD_SIDE};
            isobake_tile b = {a.x + i % 3 - 1, a.y + i % 9 / 3 - 1};
            if (costs[a.y][a.x] == NO_WAY || i % 9 == 4 || (four && i % 9 % 2 == 0))
                continue;
            int64_t step = yard_step(yard, a, b), cost = costs[a.y][a.x] + step;
            if (step != NO_WAY && (costs[b.y][b.x] == NO_WAY || cost < costs[b.y][b.x])) {
                costs[b.y][b.x] = cost;
                changed = true;
            }
        }
    }
}

static int squared(int x, int y, isobake_tile to) {
    return (x - to.x) * (x - to.x) + (y - to.y) * (y - to.y);
}

static void four_directions_nearest_and_a_ratio_keep_their_promises(void **state) {
    (void)state;
    int short_of_goal = 0, dearer = 0;
    for (int seed = 0; seed < 8; seed++) {
        struct random random = {(uint64_t)seed};
        struct yard yard;
        int64_t costs[YARD_SIDE][YARD_SIDE];
        bool four = seed % 2;
        yard_scatter(&yard, &random, 1, 5, 700);
        isobake_terrain *terrain = yard_terrain(&yard);
        isobake_tile from = yard_open_tile(&yard, &random);
        relax_yard(&yard, from, four, costs);
        for (int round = 0; round < 40; round++) {
            isobake_tile to = {random_int(&random, -3, YARD_SIDE),
                               random_int(&random, 0, YARD_SIDE)};
            int least = INT32_MAX;
            for (int i = 0; i < YARD_TILES; i++)
                if (costs[i / YARD_SIDE][i % YARD_SIDE] != NO_WAY &&
                    squared(i % YARD_SIDE, i / YARD_SIDE, to) < least)
                    least = squared(i % YARD_SIDE, i / YARD_SIDE, to);
            isobake_path_options options = {.four_directions = four, .nearest = true};
            isobake_path path = search(terrain, from, to, options);
            isobake_tile end = nodes[path.count - 1];
            assert_true(path.found && (path.outcome == ISOBAKE_FOUND) == (least == 0));
            assert_int_equal(squared(end.x, end.y, to), least);
            assert_int_equal(path.cost, costs[end.y][end.x]);
            short_of_goal += least > 0;

            options.max_ratio = 2.5;
            int64_t rough = search(terrain, from, end, options).cost;
            assert_in_range(2 * rough, 2 * path.cost, 5 * path.cost);
            dearer += rough > path.cost;

            options.simplify = true;
            path = search(terrain, from, end, options);
            for (size_t i = 1; four && i < path.count; i++)
                assert_true((nodes[i].x == nodes[i - 1].x) != (nodes[i].y == nodes[i - 1].y));
        }
        isobake_terrain_destroy(terrain);
    }
    assert_true(short_of_goal > 50 && dearer > 20);
}

static isobake_terrain *meadow(int side) {
    isobake_terrain *terrain;
    assert_int_equal(isobake_terrain_create((isobake_grid){0}, side, side, &terrain), ISOBAKE_OK);
    for (int i = 0; i < side * side; i++)
        isobake_terrain_set_ground(terrain, (isobake_tile){i % side, i / side},
                                   (isobake_ground){1, .cost = 4});
    return terrain;
}

static void a_walker_stops_beside_a_chest_without_flooding_the_map(void **state) {
    (void)state;
    isobake_terrain *terrain = meadow(100);
    isobake_terrain_set_ground(terrain, (isobake_tile){50, 40}, (isobake_ground){.tile = 2});
    isobake_path path = search(terrain, (isobake_tile){10, 40}, (isobake_tile){50, 40},
                               (isobake_path_options){.nearest = true});
    assert_true(path.found && path.outcome == ISOBAKE_GOAL_BLOCKED && path.visited < 200);
    assert_true(is_at(nodes[path.count - 1], 49, 40));
    isobake_terrain_destroy(terrain);
}

/* The same ground through functions, which a search can steer over only by the least cost. */
static isobake_ground read_through(void *terrain, isobake_tile tile) {
    return isobake_terrain_ground(terrain, tile);
}

static void a_few_cheap_tiles_narrow_the_search_and_never_change_the_cost(void **state) {
    (void)state;
    enum { SIDE = 130 };
    size_t steered = 0, plain = 0;
    for (int seed = 0; seed < 40; seed++) {
        struct random random = {(uint64_t)seed};
        isobake_terrain *terrain = meadow(SIDE), *twin;
        for (int patch = seed % 20; patch >= 0; patch--) {
            isobake_tile at = {random_int(&random, 0, SIDE - 1), random_int(&random, 0, SIDE - 1)};
            uint32_t cost = (uint32_t)random_int(&random, 0, 5);
            for (int i = random_int(&random, 0, 1) * 12; i >= 0;
                 i--, at.x += patch % 2, at.y += patch % 3 - 1)
                isobake_terrain_set_ground(terrain, at, (isobake_ground){1, .cost = cost});
        }
        isobake_terrain_functions functions = {sizeof functions, .ground = read_through,
                                               .context = terrain};
        assert_int_equal(isobake_terrain_create_endless(&functions, &twin), ISOBAKE_OK);
        isobake_tile from = {0, random_int(&random, 0, SIDE - 1)},
                     to = {SIDE - 1, random_int(&random, 0, SIDE - 1)};
        isobake_path_options options = {.four_directions = seed % 3 == 0};
        isobake_path fast = search(terrain, from, to, options),
                     slow = search(twin, from, to, options);
        assert_int_equal(fast.cost, slow.cost);
        steered += fast.visited;
        plain += slow.visited;
        isobake_terrain_destroy(twin);
        isobake_terrain_destroy(terrain);
    }
    assert_true(2 * steered < plain);
}

/* Heights */

/* A road along x = 3, and a bridge over it along y = 3 that a ramp at (0, 3) leads up to. A lane
 * along y = 0 and x = 0 joins the road to the ramp. */
static size_t bridge_floors(void *has_ramp, isobake_tile tile, isobake_floor *floors) {
    size_t count = 0;
    if (tile.x < 0 || tile.y < 0 || tile.x > 6 || tile.y > 6)
        return 0;
    if (tile.x == 3 || (tile.y == 0 && tile.x < 3) || (tile.x == 0 && tile.y < 3))
        floors[count++] = (isobake_floor){.cost = 1};
    if (tile.y == 3)
        floors[count++] = tile.x == 0 && *(bool *)has_ramp
                              ? (isobake_floor){.rise = 64, .cost = 1}
                              : (isobake_floor){64, .thickness = 8, .cost = 1};
    return count;
}

static isobake_ground no_ground(void *context, isobake_tile tile) {
    (void)context, (void)tile;
    return (isobake_ground){0};
}

static void a_route_passes_under_a_bridge_and_then_over_it(void **state) {
    (void)state;
    bool has_ramp = true;
    isobake_terrain *terrain;
    isobake_terrain_functions functions = {sizeof functions, .ground = no_ground,
                                           .context = &has_ramp, .floors = bridge_floors};
    assert_int_equal(isobake_terrain_create_endless(&functions, &terrain), ISOBAKE_OK);
    const isobake_tile road = {3, 6}, crossing = {3, 3}, deck = {6, 3};
    isobake_path_options options = {.heights = true};
    isobake_path path = search(terrain, road, deck, options);
    assert_int_equal(path.cost, 180);
    assert_true(is_at(nodes[3], 3, 3) && elevations[3] == 0);
    assert_true(is_at(nodes[12], 0, 3) && elevations[12] == 32);
    assert_true(is_at(nodes[15], 3, 3) && elevations[15] == 64);

    path = search(terrain, road, deck, (isobake_path_options){.heights = true, .simplify = true});
    assert_int_equal(path.count, 7);
    assert_memory_equal(elevations, ((int32_t[]){0, 0, 0, 0, 32, 64, 64}), 7 * sizeof(int32_t));

    assert_int_equal(search(terrain, road, crossing, options).cost, 30);
    options = (isobake_path_options){.heights = true, .has_to_z = true, .to_z = 60};
    assert_int_equal(search(terrain, road, crossing, options).cost, 150);
    options.headroom = 57;
    assert_int_equal(search(terrain, road, deck, options).outcome, ISOBAKE_UNREACHABLE);

    /* One may jump off the deck's side, but neither through it nor back up. */
    has_ramp = false;
    options = (isobake_path_options){.heights = true, .max_drop = 64, .has_to_z = true};
    path = search(terrain, deck, crossing, options);
    assert_true(path.found && is_at(nodes[path.count - 2], 3, nodes[path.count - 2].y));
    assert_int_equal(elevations[path.count - 2], 0);
    assert_false(search(terrain, road, deck, options).found);
    isobake_terrain_destroy(terrain);
}

static void a_cliff_is_walked_around_by_its_slope(void **state) {
    (void)state;
    isobake_terrain *terrain = meadow(8);
    for (int i = 0; i < 4 * 8; i++)
        isobake_terrain_set_ground(terrain, (isobake_tile){4 + i % 4, i / 4},
                                   (isobake_ground){1, 30, 4});
    isobake_terrain_set_ground(terrain, (isobake_tile){3, 7}, (isobake_ground){1, 15, 4});
    const isobake_tile low = {3, 0}, high = {4, 0};
    assert_int_equal(search(terrain, low, high, (isobake_path_options){0}).count, 2);
    assert_int_equal(search(terrain, low, high, (isobake_path_options){.heights = true}).count, 15);
    isobake_path_options options = {
        .heights = true, .max_step = 30, .max_drop = ISOBAKE_ZERO_PIXELS};
    assert_int_equal(search(terrain, low, high, options).count, 2);
    assert_false(search(terrain, high, low, options).found);

    isobake_path path = {.size = sizeof path};
    const isobake_path_options bad[] = {
        {sizeof *bad, .max_ratio = 0.5}, {sizeof *bad, .max_step = -2}, {0}};
    for (int i = 0; i < 3; i++)
        assert_int_equal(isobake_find_path_with(finder, terrain, low, high, &bad[i], &path),
                         ISOBAKE_BAD_REQUEST);
    isobake_terrain_destroy(terrain);
}

static int set_up(void **state) {
    (void)state;
    return isobake_pathfinder_create(MAX_NODES, &finder) != ISOBAKE_OK;
}

static int tear_down(void **state) {
    (void)state;
    isobake_pathfinder_destroy(finder);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(four_directions_nearest_and_a_ratio_keep_their_promises),
        cmocka_unit_test(a_walker_stops_beside_a_chest_without_flooding_the_map),
        cmocka_unit_test(a_few_cheap_tiles_narrow_the_search_and_never_change_the_cost),
        cmocka_unit_test(a_route_passes_under_a_bridge_and_then_over_it),
        cmocka_unit_test(a_cliff_is_walked_around_by_its_slope),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
