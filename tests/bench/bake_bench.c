/* Baking chunks, beside 2D libraries that draw the same pictures. */
#include "bench/harness.h"

#include "base/array.h"
#include "bench/bake_scene.h"
#include "engine/map/demo.h"
#include "engine/tiled/tiled.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { ROUNDS = 15 };

struct own_baker {
    const struct bake_scene *scene;
    struct baker *baker;
};

static void bake(const struct own_baker *own, size_t chunk, uint32_t *pixels) {
    struct fault fault;
    assert_ok(bake_chunk(own->baker, own->scene->map, &own->scene->params,
                         own->scene->chunks[chunk].key, NULL, pixels, &fault),
              fault);
}

static double draw_own(void *own, size_t first, size_t end, size_t buffers) {
    double start = bench_seconds();
    for (size_t i = first; i < end; i++)
        bake(own, i, chunk_buffer(i % buffers));
    return bench_seconds() - start;
}

static const struct library own_library = {.name = "isobake", .draw = draw_own};

struct library_run {
    const struct library *library;
    void *self;
    size_t chunks, buffers;
};

static double measure(void *context) {
    const struct library_run *run = context;
    /* A scene may have fewer chunks than there are buffers, so first push them all out. */
    for (size_t i = 0; run->buffers > 1 && i < COLD_BUFFERS; i++)
        memset(chunk_buffer(i), 0, CHUNK_BYTES);
    return run->library->draw(run->self, 0, run->chunks, run->buffers);
}

/* The mean difference of a channel from the baker's, in the chunk where that is worst. */
static double worst_difference(const struct own_baker *own, const struct library_run *run) {
    double worst = 0;
    for (size_t chunk = 0; chunk < run->chunks; chunk++) {
        run->library->draw(run->self, chunk, chunk + 1, 1);
        if (run->library->fetch)
            run->library->fetch(run->self);
        bake(own, chunk, chunk_buffer(1));
        int64_t total = 0;
        for (int i = 0; i < CHUNK_SIZE * CHUNK_SIZE; i++) {
            uint32_t theirs = chunk_buffer(0)[i] & ~run->library->ignored_bits;
            uint32_t ours = chunk_buffer(1)[i] & ~run->library->ignored_bits;
            for (int shift = 0; theirs != ours && shift < 32; shift += 8)
                total += abs((int)(theirs >> shift & 0xff) - (int)(ours >> shift & 0xff));
        }
        worst = fmax(worst, (double)total / CHUNK_BYTES);
    }
    return worst;
}

static void race(struct bench *bench, const char *scene_name, struct library_run *runs,
                 size_t count, size_t buffers, double target) {
    char work[64], claim[64];
    struct contender contenders[8];
    snprintf(work, sizeof work, "%s, %s buffers", scene_name, buffers > 1 ? "cold" : "warm");
    for (size_t i = 0; i < count; i++) {
        runs[i].buffers = buffers;
        contenders[i] = (struct contender){runs[i].library->name, &runs[i], .measure = measure};
    }
    bench_race(bench, work, contenders, count, ROUNDS, (double)runs[0].chunks);
    const struct contender *fastest = &contenders[1];
    for (size_t i = 2; i < count; i++)
        fastest = contenders[i].median < fastest->median ? &contenders[i] : fastest;
    snprintf(claim, sizeof claim, "times as fast as %s", fastest->name);
    bench_target(bench, work, claim, fastest->median / contenders[0].median, AT_LEAST, target);
}

static void race_scene(struct bench *bench, const char *name, struct map *map, double target) {
    const double tolerance = 0.5; /* of 255, since libraries round differently */
    static const struct library *const libraries[] = {&pixman_library, &sdl_library, &cairo_library,
                                                      &skia_library};
    struct bake_scene scene;
    bake_scene_init(&scene, map);
    size_t chunks = bench_is_quick(bench) ? 4 : scene.chunk_count, count = 1;
    struct own_baker own = {&scene, baker_create()};
    struct library_run runs[1 + COUNT_OF(libraries)] = {{&own_library, &own, chunks, 1}};
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        runs[count] = (struct library_run){libraries[i], libraries[i]->open(&scene), chunks, 1};
        if (!runs[count].self) {
            bench_skip(bench, libraries[i]->name, "it is not installed");
            continue;
        }
        double difference = worst_difference(&own, &runs[count++]);
        bench_figure(bench, name, libraries[i]->name, difference, "of 255 from our picture");
        assert_true(difference <= tolerance);
    }
    race(bench, name, runs, count, 1, target);
    race(bench, name, runs, count, COLD_BUFFERS, target);
    for (size_t i = 1; i < count; i++)
        runs[i].library->close(runs[i].self);
    baker_destroy(own.baker);
    bake_scene_finish(&scene);
}

BENCH_SUITE(bake) {
    static const char frontier[] = ISOBAKE_SOURCE_DIR
        "/../shared/maps/clintbellanger+flare/tiled/frontier/frontier_outpost.tmx";
    struct fault fault;
    race_scene(bench, "textured, 1 layer", textured_scene_map(1), 3);
    race_scene(bench, "textured, 3 layers", textured_scene_map(3), 3);
    if (access(frontier, R_OK) == 0)
        race_scene(bench, "frontier_outpost", tiled_load(frontier, NULL, &fault), 2.5);
    else
        bench_skip(bench, "frontier_outpost", "there are no public maps in ../shared/maps");
    race_scene(bench, "palette", demo_map_create(&fault), 10);
}
