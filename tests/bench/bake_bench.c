/* Baking chunks, beside 2D libraries that draw the same pictures. */
#include "bench/harness.h"

#include "base/array.h"
#include "bench/bake_scene.h"
#include "engine/map/demo.h"
#include "engine/raster/kernels.h"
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

/* The fastest way to write a buffer at all: from one row that stays in the cache. */
static double draw_fill(void *context, size_t first, size_t end, size_t buffers) {
    static _Alignas(CHUNK_ALIGNMENT) uint32_t row[CHUNK_SIZE] = {PIXEL_WHITE};
    const struct kernels *kernels = kernels_select();
    (void)context;
    double start = bench_seconds();
    for (size_t i = first; i < end; i++) {
        uint32_t *pixels = chunk_buffer(i % buffers);
        if (buffers == 1)
            memset(pixels, (int)i, CHUNK_BYTES);
        for (size_t y = 0; buffers > 1 && y < CHUNK_SIZE; y++)
            kernels->stream(pixels + y * CHUNK_SIZE, row, CHUNK_SIZE);
        kernels->stream_fence();
    }
    return bench_seconds() - start;
}

static const struct library fill_library = {.name = "a plain fill", .draw = draw_fill};

struct library_run {
    const struct library *library;
    void *self;
    size_t chunks, buffers;
};

static double measure(void *context) {
    const struct library_run *run = context;
    return run->library->draw(run->self, 0, run->chunks, run->buffers);
}

/* A warm round follows one that is not timed, or it would pay for what the contender before it left
 * in the caches. A scene may have fewer chunks than there are cold buffers, so they are pushed out.
 */
static void prepare_caches(void *context) {
    const struct library_run *run = context;
    if (run->buffers == 1)
        measure(context);
    for (size_t i = 0; run->buffers > 1 && i < COLD_BUFFERS; i++)
        memset(chunk_buffer(i), 0, CHUNK_BYTES);
}

/* A streamed chunk is in no cache, so its first reader pays for that. Here it comes at once, which
 * is when a peer's chunk is surest to be cached. */
static double measure_with_read(void *context) {
    static uint32_t texture[CHUNK_SIZE * CHUNK_SIZE];
    const struct library_run *run = context;
    double seconds = 0;
    for (size_t i = 0; i < run->chunks; i++) {
        seconds += run->library->draw(run->self, i, i + 1, run->buffers);
        double start = bench_seconds();
        memcpy(texture, chunk_buffer(i % run->buffers), CHUNK_BYTES);
        __asm__ volatile("" : : "r"(texture) : "memory");
        seconds += bench_seconds() - start;
    }
    return seconds;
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

/* Zero where a scene has no such target. */
struct targets {
    double warm, cold; /* times as fast as the fastest peer, at least */
    double of_fill;    /* times a plain fill of a cold buffer, at most */
};

enum { OWN, FILL, FIRST_PEER };
enum race { WARM, COLD, COLD_THEN_READ };

static void report(struct bench *bench, const char *work, const char *name, double value,
                   enum bound bound, double target) {
    if (target)
        bench_target(bench, work, name, value, bound, target);
    else
        bench_figure(bench, work, name, value, "");
}

static void race(struct bench *bench, const char *scene_name, struct library_run *runs,
                 size_t count, enum race kind, struct targets targets) {
    static const char *const names[] = {"warm buffers", "cold buffers", "cold, then read"};
    char work[64], claim[64];
    struct contender contenders[8];
    size_t entered = 0;
    snprintf(work, sizeof work, "%s, %s", scene_name, names[kind]);
    for (size_t i = 0; i < count; i++) {
        runs[i].buffers = kind == WARM ? 1 : COLD_BUFFERS;
        /* A library that needs fetching draws in another process. */
        if (kind != COLD_THEN_READ || !runs[i].library->fetch)
            contenders[entered++] =
                (struct contender){runs[i].library->name, &runs[i], prepare_caches,
                                   .measure = kind == COLD_THEN_READ ? measure_with_read : measure};
    }
    bench_race(bench, work, contenders, entered, ROUNDS, (double)runs[OWN].chunks);
    const struct contender *fastest = &contenders[FIRST_PEER];
    for (size_t i = FIRST_PEER; i < entered; i++)
        fastest = contenders[i].median < fastest->median ? &contenders[i] : fastest;
    snprintf(claim, sizeof claim, "times as fast as %s", fastest->name);
    const double least[] = {[WARM] = targets.warm, [COLD] = targets.cold, [COLD_THEN_READ] = 1};
    report(bench, work, claim, fastest->median / contenders[OWN].median, AT_LEAST, least[kind]);
    if (kind == COLD)
        report(bench, work, "times a plain fill", contenders[OWN].median / contenders[FILL].median,
               AT_MOST, targets.of_fill);
}

static void race_scene(struct bench *bench, const char *name, struct map *map,
                       struct targets targets) {
    const double tolerance = 0.5; /* of 255, since libraries round differently */
    static const struct library *const libraries[] = {&pixman_library, &sdl_library, &cairo_library,
                                                      &skia_library};
    struct bake_scene scene;
    bake_scene_init(&scene, map);
    size_t chunks = bench_is_quick(bench) ? 4 : scene.chunk_count, count = FIRST_PEER;
    struct own_baker own = {&scene, baker_create()};
    struct library_run runs[FIRST_PEER + COUNT_OF(libraries)] = {
        [OWN] = {&own_library, &own, chunks, 1}, [FILL] = {&fill_library, NULL, chunks, 1}};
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
    for (enum race kind = WARM; kind <= COLD_THEN_READ; kind++)
        race(bench, name, runs, count, kind, targets);
    for (size_t i = FIRST_PEER; i < count; i++)
        runs[i].library->close(runs[i].self);
    baker_destroy(own.baker);
    bake_scene_finish(&scene);
}

BENCH_SUITE(bake) {
    static const char frontier[] = ISOBAKE_SOURCE_DIR
        "/../shared/maps/clintbellanger+flare/tiled/frontier/frontier_outpost.tmx";
    const struct targets ground = {.warm = 1.5, .of_fill = 1.4};
    struct fault fault;
    race_scene(bench, "textured, 1 layer", textured_scene_map(1), ground);
    race_scene(bench, "textured, 3 layers", textured_scene_map(3), (struct targets){.cold = 3.5});
    if (access(frontier, R_OK) == 0)
        race_scene(bench, "frontier_outpost", tiled_load(frontier, NULL, &fault),
                   (struct targets){.cold = 3});
    else
        bench_skip(bench, "frontier_outpost", "there are no public maps in ../shared/maps");
    race_scene(bench, "palette", demo_map_create(&fault), ground);
}
