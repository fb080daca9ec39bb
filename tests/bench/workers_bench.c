/* Cold baking through the cache and the pool, with one worker and with two. */
#include "bench/harness.h"

#include "bench/bake_scene.h"
#include "engine/cache/bake_scheduler.h"

enum { ROUNDS = 41, MOST_CHUNKS = 96 };

struct shift {
    const struct bake_scene *scene;
    uv_loop_t loop;
    struct bakery bakery;
};

/* The cache has no budget, so every round finds it empty. */
static void bake_all(void *context) {
    struct shift *shift = context;
    const struct bake_scene *scene = shift->scene;
    struct picture *pictures[MOST_CHUNKS];
    struct fault fault;
    assert_in_range(scene->chunk_count, 1, MOST_CHUNKS);
    for (size_t i = 0; i < scene->chunk_count; i++) {
        struct order order = {scene->map,       &scene->outlook, scene->chunks[i].key,
                              {.value = i + 1}, PRIORITY_NOW,    (unsigned)i};
        pictures[i] = cache_hold(&shift->bakery.cache, i + 1, (struct encoding){0}, HOLD_NEED);
        assert_ok(bakery_order(&shift->bakery, pictures[i], &order, &fault), fault);
    }
    for (size_t i = 0; i < scene->chunk_count; i++) {
        while (!pictures[i]->pixels)
            uv_run(&shift->loop, UV_RUN_ONCE);
        bakery_release(&shift->bakery, pictures[i], HOLD_NEED);
    }
}

BENCH_SUITE(workers) {
    struct bake_scene scene;
    struct shift shifts[2];
    struct fault fault;
    bake_scene_init(&scene, textured_scene_map(3));
    for (unsigned i = 0; i < 2; i++) {
        struct bakery_options options = {.workers = i + 1,
                                         .reply_bytes = (size_t)MOST_CHUNKS * CHUNK_BYTES,
                                         .max_jobs = MOST_CHUNKS};
        shifts[i].scene = &scene;
        assert_int_equal(uv_loop_init(&shifts[i].loop), 0);
        assert_ok(bakery_init(&shifts[i].bakery, &shifts[i].loop, &options, &fault), fault);
    }
    struct contender contenders[] = {{"1 worker", &shifts[0], .run = bake_all},
                                     {"2 workers", &shifts[1], .run = bake_all}};
    const char *work = "a cold chunk of 3 layers";
    bench_race(bench, work, contenders, 2, ROUNDS, (double)scene.chunk_count);
    bench_target(bench, work, "times the rate of 1 worker",
                 contenders[0].median / contenders[1].median, AT_LEAST, 1.7);
    for (int i = 0; i < 2; i++) {
        bakery_close(&shifts[i].bakery);
        uv_run(&shifts[i].loop, UV_RUN_DEFAULT);
        uv_loop_close(&shifts[i].loop);
    }
    bake_scene_finish(&scene);
}
