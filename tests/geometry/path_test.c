/* A*, simplifying and flow fields, against a plain Dijkstra. */
#include "geometry/checks.h"

#include "geometry/pathfinder.h"
#include "support/plain_paths.h"

#include <stdlib.h>
#include <string.h>

static isobake_pathfinder *finder;
static isobake_flow *flow;
static isobake_tile nodes[YARD_TILES];

static int start(void **state) {
    (void)state;
    return isobake_pathfinder_create(YARD_TILES, &finder) ||
           isobake_flow_create(YARD_SIDE, YARD_SIDE, &flow);
}

static int stop(void **state) {
    (void)state;
    isobake_pathfinder_destroy(finder);
    isobake_flow_destroy(flow);
    return 0;
}

static isobake_path find(const isobake_terrain *terrain, isobake_tile from, isobake_tile to) {
    isobake_path path = {.size = sizeof path, .nodes = nodes, .capacity = YARD_TILES};
    assert_fine(isobake_find_path(finder, terrain, from, to, &path));
    return path;
}

static int64_t flow_cost(isobake_tile from) {
    isobake_flow_step step;
    return isobake_flow_at(flow, from, &step) ? step.cost : NO_WAY;
}

static double length_of(isobake_path path) {
    isobake_curve *curve;
    assert_fine(isobake_curve_create(USUAL_GRID, path.count, &curve));
    assert_fine(isobake_curve_set_tiles(curve, path.nodes, path.count));
    double length = isobake_curve_length(curve);
    isobake_curve_destroy(curve);
    return length;
}

static void goes_around_a_wall_and_then_through_a_gap(void **state) {
    (void)state;
    struct yard yard;
    yard_wall(&yard);
    isobake_terrain *terrain = yard_terrain(&yard);
    isobake_tile from = {2, 2}, to = {44, 44};
    isobake_path path = find(terrain, from, to);
    assert_int_equal(path.cost, 684);
    assert_int_equal(path.count, 59);
    assert_within(length_of(path), 1976.9, 0.05);
    assert_fine(isobake_simplify_path(terrain, path.nodes, &path.count));
    assert_true(length_of(path) <= 1706.2);

    assert_fine(isobake_flow_build(flow, terrain, TILE(0, 0), &to, 1));
    assert_int_equal(flow_cost(from), 684);
    assert_fine(isobake_flow_check(flow, terrain));
    assert_fine(isobake_terrain_set_ground(terrain, TILE(24, 24), (isobake_ground){1, 0, 1}));
    assert_int_equal(isobake_flow_check(flow, terrain), ISOBAKE_STALE);
    assert_int_equal(isobake_flow_version(flow), path.version);

    assert_int_equal(find(terrain, from, to).cost, 600);
    assert_fine(isobake_flow_build(flow, terrain, TILE(0, 0), &to, 1));
    assert_int_equal(flow_cost(from), 600);
    assert_int_equal(isobake_flow_version(flow), isobake_terrain_version(terrain));
    isobake_terrain_destroy(terrain);
}

static isobake_terrain *random_terrain(struct yard *yard, struct random *random) {
    static const int ranges[][2] = {{1, 1}, {1, 2}, {1, 9}, {5, 7}, {1, ISOBAKE_MAX_COST}};
    const int *range = ranges[random_int(random, 0, 4)];
    yard_scatter(yard, random, range[0], range[1], random_int(random, 0, 1000));
    return yard_terrain(yard);
}

static void a_star_equals_dijkstra(void **state) {
    (void)state;
    struct random random = {1};
    int found = 0, lost = 0;
    for (int round = 0; round < 150; round++) {
        struct yard yard;
        int64_t costs[YARD_SIDE][YARD_SIDE];
        isobake_terrain *terrain = random_terrain(&yard, &random);
        isobake_tile from = yard_open_tile(&yard, &random);
        plain_dijkstra(&yard, from, NULL, costs);
        for (int i = 0; i < 8; i++) {
            isobake_tile to = i ? yard_open_tile(&yard, &random) : from;
            isobake_path path = find(terrain, from, to);
            assert_int_equal(path.found ? path.cost : NO_WAY, costs[to.y][to.x]);
            ++*(path.found ? &found : &lost);
            if (!path.found)
                continue;
            assert_pair(nodes[0], from.x, from.y);
            assert_pair(nodes[path.count - 1], to.x, to.y);
            for (size_t n = 1; n < path.count; n++) {
                assert_int_not_equal(yard_step(&yard, nodes[n - 1], nodes[n]), NO_WAY);
                path.cost -= yard_step(&yard, nodes[n - 1], nodes[n]);
            }
            assert_int_equal(path.cost, 0);
        }
        isobake_terrain_destroy(terrain);
    }
    assert_true(found > 500 && lost > 20);
}

static void check_flow_from(const struct yard *yard, isobake_tile at, const isobake_tile *goals,
                            size_t goal_count) {
    int64_t costs[YARD_SIDE][YARD_SIDE], best = NO_WAY;
    size_t nearest = 0;
    plain_dijkstra(yard, at, NULL, costs);
    for (size_t i = 0; i < goal_count; i++) {
        int64_t cost = costs[goals[i].y][goals[i].x];
        if (cost != NO_WAY && (best == NO_WAY || cost < best)) {
            best = cost;
            nearest = i;
        }
    }
    assert_int_equal(flow_cost(at), best);
    for (isobake_flow_step step; isobake_flow_at(flow, at, &step); at = step.next) {
        assert_int_equal(step.goal, nearest);
        if (!step.cost) {
            assert_pair(at, goals[nearest].x, goals[nearest].y);
            assert_pair(step.next, at.x, at.y);
            return;
        }
        assert_int_equal(step.cost - flow_cost(step.next), yard_step(yard, at, step.next));
    }
    assert_int_equal(best, NO_WAY);
}

static void flow_fields_equal_dijkstra(void **state) {
    (void)state;
    struct random random = {2};
    for (int round = 0; round < 60; round++) {
        struct yard yard;
        isobake_terrain *terrain = random_terrain(&yard, &random);
        isobake_tile goals[40];
        size_t count = (size_t)random_int(&random, 1, round % 2 ? 3 : 40);
        for (size_t i = 0; i < count; i++)
            goals[i] = yard_open_tile(&yard, &random);
        assert_fine(isobake_flow_build(flow, terrain, TILE(0, 0), goals, count));
        for (int i = 0; i < 20; i++)
            check_flow_from(&yard, yard_open_tile(&yard, &random), goals, count);
        isobake_terrain_destroy(terrain);
    }
}

/* The costliest tile that a line enters, or NO_WAY if it so much as touches a blocked one. A tile
 * meets the line if its centre is no further from it than its corners are from the centre. */
static int worst_between(const struct yard *yard, isobake_tile a, isobake_tile b) {
    int dx = b.x - a.x, dy = b.y - a.y, worst = 0;
    for (int j = 0; j <= abs(dy); j++) {
        for (int i = !j; i <= abs(dx); i++) {
            int cost = yard_cost(yard, a.x + (dx < 0 ? -i : i), a.y + (dy < 0 ? -j : j));
            int clearance = 2 * abs(i * abs(dy) - j * abs(dx)) - abs(dx) - abs(dy);
            if (clearance <= 0 && !cost)
                return NO_WAY;
            if (clearance < 0 && cost > worst)
                worst = cost;
        }
    }
    return worst;
}

static void check_simplified(const struct yard *yard, isobake_path path, const isobake_tile *kept,
                             size_t count) {
    size_t at = 0;
    assert_pair(kept[0], path.nodes[0].x, path.nodes[0].y);
    for (size_t i = 1; i < count; i++) {
        int allowed = 0;
        while (memcmp(&path.nodes[at], &kept[i], sizeof *kept)) {
            assert_true(++at < path.count);
            int cost = yard_cost(yard, path.nodes[at].x, path.nodes[at].y);
            allowed = cost > allowed ? cost : allowed;
        }
        int worst = worst_between(yard, kept[i - 1], kept[i]);
        assert_true(worst != NO_WAY && worst <= allowed);
        if (i + 1 < count) { /* no corner is needless */
            int without = worst_between(yard, kept[i - 1], kept[i + 1]);
            assert_true(without == NO_WAY ||
                        (without > worst && without > worst_between(yard, kept[i], kept[i + 1])));
        }
    }
    assert_int_equal(at, path.count - 1);
}

static void shortcuts_never_cross_blocked_or_worse_ground(void **state) {
    (void)state;
    struct random random = {3};
    size_t removed = 0;
    for (int round = 0; round < 150; round++) {
        struct yard yard;
        isobake_terrain *terrain = random_terrain(&yard, &random);
        for (int i = 0; i < 6; i++) {
            isobake_tile from = yard_open_tile(&yard, &random), kept[YARD_TILES];
            isobake_path path = find(terrain, from, yard_open_tile(&yard, &random));
            if (!path.found)
                continue;
            size_t count = path.count;
            memcpy(kept, nodes, count * sizeof *kept);
            assert_fine(isobake_simplify_path(terrain, kept, &count));
            check_simplified(&yard, path, kept, count);
            removed += path.count - count;
        }
        isobake_terrain_destroy(terrain);
    }
    assert_true(removed > 5000);
}

static void assert_lost(isobake_path path, const char *reason, const char *message) {
    assert_false(path.found);
    assert_int_equal(path.count, 0);
    assert_string_equal(isobake_outcome_name(path.outcome), reason);
    assert_contains(path.message, message);
}

static void a_failed_search_says_why(void **state) {
    (void)state;
    struct yard yard;
    yard_wall(&yard);
    yard.costs[0][1] = yard.costs[1][0] = 0;
    isobake_terrain *terrain = yard_terrain(&yard);
    isobake_tile open = {2, 3}, wall = {24, 20}, far = {INT32_MIN, INT32_MAX};
    assert_lost(find(terrain, open, TILE(0, 0)), "unreachable", "from (2, 3) to (0, 0): nothing");
    assert_lost(find(terrain, wall, open), "start_blocked", "from (24, 20) to (2, 3): the start");
    assert_lost(find(terrain, open, wall), "goal_blocked", "from (2, 3) to (24, 20): the goal");
    assert_lost(find(terrain, far, far), "start_off_map", "2147483647): the start is off the map");
    assert_lost(find(terrain, open, TILE(48, 0)), "goal_off_map", "(48, 0): the goal is off");

    isobake_path path = {.size = sizeof path, .nodes = nodes, .capacity = 3};
    assert_int_equal(isobake_find_path(finder, terrain, open, TILE(5, 3), &path),
                     ISOBAKE_TOO_LARGE);
    assert_int_equal(path.count, 4);
    assert_bad(isobake_find_path(finder, terrain, open, open, &(isobake_path){0}));
    isobake_terrain_destroy(terrain);
}

static void bad_paths_and_goals_change_nothing(void **state) {
    (void)state;
    struct yard yard;
    yard_wall(&yard);
    isobake_terrain *terrain = yard_terrain(&yard);
    isobake_tile line[] = {{20, 20}, {21, 20}, {22, 20}, {30, 20}, {INT32_MAX, INT32_MIN}};
    size_t none = 0, through_the_wall = 4, too_far = 5;
    assert_bad(isobake_simplify_path(terrain, line, &none));
    assert_bad(isobake_simplify_path(terrain, line, &through_the_wall));
    assert_int_equal(isobake_simplify_path(terrain, line, &too_far), ISOBAKE_TOO_LARGE);
    assert_true(through_the_wall == 4 && line[1].x == 21);

    assert_fine(isobake_flow_build(flow, terrain, TILE(0, 0), line, 1));
    assert_bad(isobake_flow_build(flow, terrain, TILE(0, 0), line, 0));
    assert_bad(isobake_flow_build(flow, terrain, TILE(0, 0), line, 5));
    assert_bad(isobake_flow_build(flow, terrain, TILE(0, 0), &TILE(24, 20), 1));
    assert_bad(isobake_flow_build(flow, terrain, TILE(21, 0), line, 1));
    assert_int_equal(flow_cost(line[2]), 20);
    assert_int_equal(flow_cost(TILE(24, 20)), NO_WAY);
    assert_int_equal(flow_cost(line[4]), NO_WAY);
    isobake_terrain_destroy(terrain);
}

enum { FAR = 1000000000 };

/* Ground of cost 3 without end, but for a ring around (FAR, -FAR). */
static isobake_ground plain_with_a_ring(void *context, isobake_tile tile) {
    (void)context;
    bool near = abs(tile.x - FAR) <= 1 && abs(tile.y + FAR) <= 1;
    return (isobake_ground){1, 0, near && (tile.x != FAR || tile.y != -FAR) ? 0 : 3};
}

static bool is_wanted(void *wanted) {
    return *(bool *)wanted;
}

static void searches_an_endless_terrain_far_from_its_origin(void **state) {
    (void)state;
    isobake_terrain *terrain;
    isobake_terrain_functions functions = {sizeof functions, .ground = plain_with_a_ring,
                                           .least_cost = 3};
    assert_fine(isobake_terrain_create_endless(&functions, &terrain));
    isobake_tile from = {FAR + 5, -FAR}, to = {FAR + 305, -FAR + 120}, ringed = {FAR, -FAR};
    isobake_path path = find(terrain, from, to);
    assert_int_equal(path.cost, 3 * (120 * 14 + 180 * 10));
    assert_true(path.visited < 5 * path.count);
    assert_fine(isobake_simplify_path(terrain, nodes, &path.count));
    assert_int_equal(path.count, 2);
    assert_lost(find(terrain, from, ringed), "node_limit", "max_nodes, which is 2304");
    assert_lost(find(terrain, from, TILE(-FAR, FAR)), "node_limit", "to (-1000000000, 1000000000)");

    assert_fine(isobake_flow_build(flow, terrain, TILE(FAR - 9, -FAR - 9), &from, 1));
    assert_int_equal(flow_cost(TILE(FAR + 2, -FAR)), 90);
    assert_int_equal(flow_cost(ringed), NO_WAY);
    isobake_terrain_touch(terrain);
    assert_int_equal(isobake_flow_check(flow, terrain), ISOBAKE_STALE);

    bool wanted = true;
    isobake_pathfinder growing = {
        .max_nodes = ISOBAKE_MAX_NODES, .goes_on = is_wanted, .context = &wanted};
    assert_fine(isobake_find_path(&growing, terrain, from, to, &path));
    assert_true(path.found && growing.capacity <= 2 * path.visited);
    wanted = false;
    assert_int_equal(isobake_find_path(&growing, terrain, from, ringed, &path), ISOBAKE_FAILED);
    pathfinder_finish(&growing);
    isobake_terrain_destroy(terrain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(goes_around_a_wall_and_then_through_a_gap),
        cmocka_unit_test(a_star_equals_dijkstra),
        cmocka_unit_test(flow_fields_equal_dijkstra),
        cmocka_unit_test(shortcuts_never_cross_blocked_or_worse_ground),
        cmocka_unit_test(a_failed_search_says_why),
        cmocka_unit_test(bad_paths_and_goals_change_nothing),
        cmocka_unit_test(searches_an_endless_terrain_far_from_its_origin),
    };
    return cmocka_run_group_tests(tests, start, stop);
}
