/* The scan, the tree and the index that chooses between them. In each frame some sprites take a
 * step, and a 1920x1080 view that pans over them asks which it shows. */
#include "bench/harness.h"

#include "base/array.h"
#include "engine/sprites/box_index.h"
#include "engine/sprites/box_scan.h"
#include "engine/sprites/box_tree.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    VIEW_W = 1920,
    VIEW_H = 1080,
    SPACING = 64,       /* pixels between neighbouring sprites, on average */
    STROLL = 128,       /* frames after which a walker turns back */
    SETTLE_FRAMES = 12, /* by then most walkers have outrun their first fat */
};

struct culling_scene {
    size_t count, walker_count;
    int side;
    struct box *homes;
    uint32_t *keys, *walkers;
    int frames; /* in a round */
};

/* One contender's copy of the world. It uses just one of `scan`, `tree` and `index`. */
struct culler {
    const struct culling_scene *world;
    int frame;
    struct box *bounds;
    uint32_t *found;
    struct box_scan scan;
    struct box_tree tree;
    struct box_index *index;
    size_t shown; /* in the last frame */
};

static struct culling_scene world_make(size_t count, int percent_moving) {
    struct random random = {count};
    struct culling_scene world = {.count = count, .side = (int)sqrt((double)count) * SPACING};
    world.homes = calloc(count, sizeof *world.homes);
    world.keys = calloc(count, sizeof *world.keys);
    world.walkers = calloc(count, sizeof *world.walkers);
    assert_true(world.homes && world.keys && world.walkers);
    for (uint32_t key = 0; key < count; key++) {
        int x = random_int(&random, 0, world.side), y = random_int(&random, 0, world.side);
        world.homes[key] =
            (struct box){x, y, x + random_int(&random, 32, 96), y + random_int(&random, 32, 128)};
        world.keys[key] = key;
        if (random_int(&random, 0, 99) < percent_moving)
            world.walkers[world.walker_count++] = key;
    }
    world.frames = (int)clamp64(100000 / (int64_t)(world.walker_count + count / 100), 2, 200);
    return world;
}

static void world_finish(struct culling_scene *world) {
    free(world->homes);
    free(world->keys);
    free(world->walkers);
}

static int steps_taken(int frame) {
    return abs((frame + STROLL) % (2 * STROLL) - STROLL);
}

/* Walkers go from 1 to 4 pixels a frame. */
static struct box walked(const struct culling_scene *world, uint32_t key, int64_t steps) {
    return box_moved(world->homes[key], steps * (1 + key % 4), key & 4 ? steps : -steps);
}

static struct box view_of(const struct culler *culler) {
    int room = (int)max64(culler->world->side - VIEW_W, 1);
    return box_moved((struct box){0, 0, VIEW_W, VIEW_H}, (room / 2 + culler->frame * 16) % room,
                     (room / 3 + culler->frame * 9) % room);
}

static void keep_exact(struct culler *culler, size_t candidates, struct box view) {
    size_t count = 0;
    for (size_t i = 0; i < candidates; i++) {
        uint32_t key = culler->found[count] = culler->found[i];
        count += box_meets(culler->bounds[key], view);
    }
    culler->shown = count;
}

static void scan_frame(struct culler *culler) {
    const struct culling_scene world = *culler->world;
    int steps = steps_taken(++culler->frame);
    for (size_t i = 0; i < world.walker_count; i++) {
        uint32_t key = world.walkers[i];
        culler->bounds[key] = walked(&world, key, steps);
        box_scan_move(&culler->scan, key, &culler->bounds[key]);
    }
    keep_exact(culler, box_scan_query(&culler->scan, view_of(culler), culler->found),
               view_of(culler));
}

static void tree_frame(struct culler *culler, bool unmasked) {
    const struct culling_scene world = *culler->world;
    int steps = steps_taken(++culler->frame);
    for (size_t i = 0; i < world.walker_count; i++) {
        uint32_t key = world.walkers[i];
        culler->bounds[key] = walked(&world, key, steps);
        if (!box_tree_set(&culler->tree, key, culler->bounds[key]))
            fail();
    }
    struct convex_region region = convex_region_of(view_of(culler));
    region.unmasked = unmasked;
    keep_exact(culler, box_tree_query(&culler->tree, &region, culler->found), view_of(culler));
}

static void index_frame(struct culler *culler) {
    const struct culling_scene world = *culler->world;
    int steps = steps_taken(++culler->frame);
    for (size_t i = 0; i < world.walker_count; i++)
        box_index_set(culler->index, world.walkers[i], walked(&world, world.walkers[i], steps));
    culler->shown = box_index_query(culler->index, view_of(culler), &(uint32_t *){NULL});
}

static void run_scan(void *context) {
    for (int left = ((struct culler *)context)->world->frames; left > 0; left--)
        scan_frame(context);
}

static void run_tree(void *context) {
    for (int left = ((struct culler *)context)->world->frames; left > 0; left--)
        tree_frame(context, false);
}

static void run_unmasked_tree(void *context) {
    for (int left = ((struct culler *)context)->world->frames; left > 0; left--)
        tree_frame(context, true);
}

static void run_index(void *context) {
    for (int left = ((struct culler *)context)->world->frames; left > 0; left--)
        index_frame(context);
}

static struct culler culler_make(const struct culling_scene *world) {
    struct culler culler = {.world = world,
                            .bounds = calloc(world->count, sizeof *culler.bounds),
                            .found = calloc(world->count + 1, sizeof *culler.found)};
    assert_true(culler.bounds && culler.found);
    memcpy(culler.bounds, world->homes, world->count * sizeof *culler.bounds);
    return culler;
}

static void culler_finish(struct culler *culler) {
    free(culler->bounds);
    free(culler->found);
    box_scan_finish(&culler->scan);
    box_tree_finish(&culler->tree);
    box_index_destroy(culler->index);
}

static void race(struct bench *bench, size_t count, int percent_moving) {
    struct culling_scene world = world_make(count, percent_moving);
    struct culler scan = culler_make(&world), tree = culler_make(&world);
    struct culler unmasked = culler_make(&world),
                  index = {.world = &world, .index = box_index_create()};
    assert_true(index.index && box_scan_reserve(&scan.scan, count));
    for (uint32_t key = 0; key < count; key++) {
        box_scan_add(&scan.scan, key, &world.homes[key]);
        assert_true(box_index_set(index.index, key, world.homes[key]));
    }
    box_index_build(index.index);
    assert_true(box_tree_pack(&tree.tree, world.keys, count, world.homes));
    assert_true(box_tree_pack(&unmasked.tree, world.keys, count, world.homes));
    for (int frame = 0; frame < SETTLE_FRAMES; frame++) {
        scan_frame(&scan);
        tree_frame(&tree, false);
        tree_frame(&unmasked, true);
        index_frame(&index);
    }

    char work[64];
    snprintf(work, sizeof work, "%zu sprites, %d%% moving", count, percent_moving);
    struct contender contenders[] = {
        {.name = "scan", .context = &scan, .run = run_scan},
        {.name = "tree", .context = &tree, .run = run_tree},
        {.name = "tree without plane masks", .context = &unmasked, .run = run_unmasked_tree},
        {.name = "automatic", .context = &index, .run = run_index},
    };
    int rounds = world.walker_count > 100000 ? 7 : 15;
    bench_race(bench, work, contenders, COUNT_OF(contenders), rounds, world.frames);
    assert_true(scan.shown > 0 && tree.shown == scan.shown && unmasked.shown == scan.shown &&
                index.shown == scan.shown);
    bench_target(bench, work, "automatic, times the better one's time",
                 contenders[3].median / fmin(contenders[0].median, contenders[1].median), AT_MOST,
                 1.2);

    culler_finish(&scan);
    culler_finish(&tree);
    culler_finish(&unmasked);
    culler_finish(&index);
    world_finish(&world);
}

/* What a stay in the tree costs a key, in scans of it: how long it should rest before it moves in.
 */
static void weigh_a_stay(struct bench *bench, size_t count) {
    struct culling_scene world = world_make(count, 0);
    struct culler culler = culler_make(&world);
    assert_true(box_scan_reserve(&culler.scan, count));
    for (uint32_t key = 0; key < count; key++)
        box_scan_add(&culler.scan, key, &world.homes[key]);
    double start = bench_seconds();
    run_scan(&culler);
    double scanned = bench_seconds();
    for (uint32_t key = 0; key < count; key++)
        assert_true(box_tree_set(&culler.tree, key, world.homes[key]));
    for (uint32_t key = 0; key < count; key++)
        box_tree_remove(&culler.tree, key);
    double stay = bench_seconds() - scanned;

    char work[64];
    snprintf(work, sizeof work, "%zu sprites", count);
    bench_figure(bench, work, "entering and leaving the tree",
                 stay / (scanned - start) * world.frames, "scans");
    culler_finish(&culler);
    world_finish(&world);
}

/* Queries move resting keys into the tree, and must not stall for it. */
static void watch_adoption(struct bench *bench, size_t count) {
    struct culling_scene world = world_make(count, 0);
    struct culler culler = {.world = &world, .index = box_index_create()};
    assert_non_null(culler.index);
    for (uint32_t key = 0; key < count; key++)
        assert_true(box_index_set(culler.index, key, world.homes[key]));
    double longest = 0;
    while (culler.index->tree.count < count) {
        double start = bench_seconds();
        index_frame(&culler);
        longest = fmax(longest, bench_seconds() - start);
    }
    char work[64];
    snprintf(work, sizeof work, "%zu sprites come to rest", count);
    bench_figure(bench, work, "until all are in the tree", culler.frame, "queries");
    bench_figure(bench, work, "longest query", longest * 1e6, "us");
    bench_figure(bench, work, "memory", (double)box_index_bytes(culler.index) / (double)count,
                 "bytes a sprite");
    culler_finish(&culler);
    world_finish(&world);
}

BENCH_SUITE(culling) {
    const size_t counts[] = {1 << 10, 1 << 11, 1 << 12, 1 << 13, 1 << 15, 1 << 17, 1 << 20};
    const int percents_moving[] = {0, 4, 100};
    for (size_t i = 0; i < COUNT_OF(counts) - (bench_is_quick(bench) ? 2 : 0); i++) {
        for (size_t j = 0; j < COUNT_OF(percents_moving); j++)
            race(bench, counts[i], percents_moving[j]);
        weigh_a_stay(bench, counts[i]);
    }
    watch_adoption(bench, bench_is_quick(bench) ? 1 << 13 : 1 << 17);
}
