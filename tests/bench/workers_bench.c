/* Cold baking through the cache and the pool, with one worker and with two. */
#include "bench/harness.h"

#include "bench/bake_scene.h"
#include "engine/cache/bake_scheduler.h"

enum { ROUNDS = 41, MOST_CHUNKS = 96 };

struct bake_run {
    const struct bake_scene *scene;
    uv_loop_t loop;
    struct bake_scheduler bakes;
};

/* The cache has no budget, so every round finds it empty. */
static void bake_all(void *context) {
    struct bake_run *run = context;
    const struct bake_scene *scene = run->scene;
    struct cached_chunk *pictures[MOST_CHUNKS];
    struct stamp_source source = {.map = scene->map, .params = &scene->params};
    struct fault fault;
    assert_in_range(scene->chunk_count, 1, MOST_CHUNKS);
    for (size_t i = 0; i < scene->chunk_count; i++) {
        struct bake_order order = {&source, scene->chunks[i].key, .stamp.value = i + 1,
                                   .priority = PRIORITY_NOW, .sequence = (unsigned)i};
        pictures[i] =
            chunk_cache_hold(&run->bakes.cache, i + 1, (struct encoding){0}, HOLD_REQUIRED);
        assert_ok(bake_scheduler_order(&run->bakes, pictures[i], &order, &fault), fault);
    }
    for (size_t i = 0; i < scene->chunk_count; i++) {
        while (!pictures[i]->pixels)
            uv_run(&run->loop, UV_RUN_ONCE);
        bake_scheduler_release(&run->bakes, pictures[i], HOLD_REQUIRED);
    }
}

BENCH_SUITE(workers) {
    struct bake_scene scene;
    struct bake_run shifts[2];
    struct fault fault;
    bake_scene_init(&scene, textured_scene_map(3));
    for (unsigned i = 0; i < 2; i++) {
        struct bake_scheduler_options options = {.workers = i + 1,
                                                 .reply_bytes = (size_t)MOST_CHUNKS * CHUNK_BYTES,
                                                 .max_jobs = MOST_CHUNKS};
        shifts[i].scene = &scene;
        assert_int_equal(uv_loop_init(&shifts[i].loop), 0);
        assert_ok(bake_scheduler_init(&shifts[i].bakes, &shifts[i].loop, &options, &fault), fault);
    }
    struct contender contenders[] = {{"1 worker", &shifts[0], .run = bake_all},
                                     {"2 workers", &shifts[1], .run = bake_all}};
    const char *work = "a cold chunk of 3 layers";
    bench_race(bench, work, contenders, 2, ROUNDS, (double)scene.chunk_count);
    bench_target(bench, work, "times the rate of 1 worker",
                 contenders[0].median / contenders[1].median, AT_LEAST, 1.7);
    for (int i = 0; i < 2; i++) {
        bake_scheduler_close(&shifts[i].bakes);
        uv_run(&shifts[i].loop, UV_RUN_DEFAULT);
        uv_loop_close(&shifts[i].loop);
    }
    bake_scene_finish(&scene);
}
