/* Searches beside a plain Dijkstra, samples on a short path beside those on a long one, and far
 * paths in the daemon. */
#include "bench/harness.h"

#include "support/peer.h"
#include "support/plain_paths.h"

#include <isobake/geometry.h>

#include <stdlib.h>
#include <string.h>

enum { OBSTACLES = 300, ROUTES = 32, ROUNDS = 31, SAMPLES = 50, WALKS = 200, LONGEST = 512 };

struct obstacle_map {
    struct yard yard;
    isobake_terrain *terrain;
    isobake_pathfinder *finder;
    isobake_flow *flow;
    isobake_tile from[ROUTES], to[ROUTES];
    int64_t expected[ROUTES], costs[YARD_SIDE][YARD_SIDE];
};

static void run_a_star(void *context) {
    const struct obstacle_map *course = context;
    isobake_tile nodes[YARD_TILES];
    isobake_path path = {.size = sizeof path, .nodes = nodes, .capacity = YARD_TILES};
    for (int i = 0; i < ROUTES; i++) {
        isobake_find_path(course->finder, course->terrain, course->from[i], course->to[i], &path);
        assert_int_equal(path.cost, course->expected[i]);
    }
}

static void run_dijkstra_to_goal(void *context) {
    struct obstacle_map *course = context;
    for (int i = 0; i < ROUTES; i++)
        plain_dijkstra(&course->yard, course->from[i], &course->to[i], course->costs);
}

static void run_flow(void *context) {
    const struct obstacle_map *course = context;
    for (int i = 0; i < ROUTES; i++) {
        isobake_flow_step step = {0};
        isobake_flow_build(course->flow, course->terrain, (isobake_tile){0}, &course->to[i], 1);
        isobake_flow_at(course->flow, course->from[i], &step);
        assert_int_equal(step.cost, course->expected[i]);
    }
}

static void run_dijkstra_everywhere(void *context) {
    struct obstacle_map *course = context;
    for (int i = 0; i < ROUTES; i++)
        plain_dijkstra(&course->yard, course->to[i], NULL, course->costs);
}

static void race_searches(struct bench *bench, const char *work, struct contender ours,
                          void (*plain)(void *context)) {
    struct contender both[] = {ours,
                               {.name = "plain Dijkstra", .context = ours.context, .run = plain}};
    bench_race(bench, work, both, 2, ROUNDS, ROUTES);
    bench_figure(bench, work, "speed beside Dijkstra's", both[1].median / both[0].median, "times");
}

static void bench_searches(struct bench *bench) {
    struct obstacle_map course;
    struct random random = {1};
    yard_scatter(&course.yard, &random, 1, 1, OBSTACLES);
    course.terrain = yard_terrain(&course.yard);
    assert_int_equal(isobake_pathfinder_create(YARD_TILES, &course.finder), ISOBAKE_OK);
    assert_int_equal(isobake_flow_create(YARD_SIDE, YARD_SIDE, &course.flow), ISOBAKE_OK);
    for (int i = 0; i < ROUTES; i += course.expected[i] != NO_WAY) {
        course.from[i] = yard_open_tile(&course.yard, &random);
        course.to[i] = yard_open_tile(&course.yard, &random);
        plain_dijkstra(&course.yard, course.from[i], NULL, course.costs);
        course.expected[i] = course.costs[course.to[i].y][course.to[i].x];
    }
    race_searches(bench, "a route on 48x48 with 300 obstacles",
                  (struct contender){.name = "A*", .context = &course, .run = run_a_star},
                  run_dijkstra_to_goal);
    race_searches(bench, "all of 48x48 with 300 obstacles",
                  (struct contender){.name = "flow field", .context = &course, .run = run_flow},
                  run_dijkstra_everywhere);
    isobake_flow_destroy(course.flow);
    isobake_pathfinder_destroy(course.finder);
    isobake_terrain_destroy(course.terrain);
}

/* Steps of all three lengths, in no order. */
static isobake_curve *create_ramble(size_t count) {
    struct random random = {2};
    isobake_tile nodes[LONGEST];
    for (size_t i = 0; i < count; i++)
        nodes[i] = (isobake_tile){(int32_t)i, i ? nodes[i - 1].y + random_int(&random, -1, 1) : 0};
    isobake_curve *curve;
    assert_int_equal(isobake_curve_create((isobake_grid){0}, count, &curve), ISOBAKE_OK);
    assert_int_equal(isobake_curve_set_tiles(curve, nodes, count), ISOBAKE_OK);
    return curve;
}

/* Each walk takes its samples a little further on, as in a game's next frame. */
static void run_samples(void *curve) {
    double stride = isobake_curve_length(curve) / SAMPLES;
    isobake_pose pose;
    for (int walk = 0; walk < WALKS; walk++)
        for (int i = 0; i < SAMPLES; i++)
            isobake_curve_sample(curve, (i + (double)walk / WALKS) * stride, &pose);
    assert_true(pose.distance > (SAMPLES - 1) * stride);
}

static void bench_samples(struct bench *bench) {
    struct contender both[] = {
        {.name = "8 nodes", .context = create_ramble(8), .run = run_samples},
        {.name = "512 nodes", .context = create_ramble(LONGEST), .run = run_samples}};
    bench_race(bench, "50 samples on a path", both, 2, ROUNDS, WALKS);
    double ratio = both[1].median / both[0].median;
    bench_target(bench, "50 samples on a path", "the slower over the faster",
                 ratio > 1 ? ratio : 1 / ratio, AT_MOST, 2);
    isobake_curve_destroy(both[0].context);
    isobake_curve_destroy(both[1].context);
}

struct journey {
    struct peer *peer;
    const char *fields;
    bool arrives;
};

static void run_journey(void *context) {
    const struct journey *journey = context;
    const wire_value *reply =
        peer_call(journey->peer, "{'op':'path','from':[0,0],%s}", journey->fields);
    assert_int_equal(field_bool(reply, "reached"), journey->arrives);
}

static void bench_meadow(struct bench *bench, struct peer *peer) {
    enum { SIDE = 2048 };
    uint8_t *tiles = malloc((size_t)SIDE * SIDE);
    assert_non_null(tiles);
    peer_put_map(peer, "plain", SIDE, SIDE, memset(tiles, 1, (size_t)SIDE * SIDE), "'biome':1");
    tiles[SIDE - 1] = 3;
    peer_put_map(peer, "road", SIDE, SIDE, tiles, "'biome':1");
    free(tiles);
    struct contender both[] = {
        {"one road tile in a far corner",
         &(struct journey){peer, "'map':'road','to':[2047,2047]", true}, .run = run_journey},
        {"no road", &(struct journey){peer, "'map':'plain','to':[2047,2047]", true},
         .run = run_journey}};
    bench_race(bench, "across a 2048x2048 meadow", both, 2, ROUNDS, 1);
    bench_target(bench, "across a 2048x2048 meadow", "with a road tile, times without",
                 both[0].median / both[1].median, AT_MOST, 5);
}

#define FAR_GOAL "'map':'world','to':[-2100,2100]"

static void bench_world(struct bench *bench, struct peer *peer) {
    peer_call(peer, "{'op':'put_map','map':'world','generate':{'seed':7}}");
    struct contender all[] = {
        {"max_ratio 3", &(struct journey){peer, FAR_GOAL ",'max_ratio':3", true},
         .run = run_journey},
        {"max_ratio 2", &(struct journey){peer, FAR_GOAL ",'max_ratio':2", true},
         .run = run_journey},
        {"the cheapest, which gives up", &(struct journey){peer, FAR_GOAL, false},
         .run = run_journey}};
    bench_race(bench, "2,970 tiles in a generated world", all, 3, 5, 1);
}

static void bench_far_paths(struct bench *bench) {
    struct local local;
    struct peer peer;
    struct fault fault;
    assert_ok(local_init(&local, (struct service_options){0}, &fault), fault);
    peer_join(&peer, &local);
    bench_meadow(bench, &peer);
    bench_world(bench, &peer);
    peer_finish(&peer);
    local_finish(&local);
}

BENCH_SUITE(paths) {
    bench_searches(bench);
    bench_samples(bench);
    bench_far_paths(bench);
}
