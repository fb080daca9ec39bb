/* Bringing a chunk up to date after a one-tile edit. */
#include "bench/harness.h"

#include "bench/bake_scene.h"
#include "engine/map/content_hash.h"

enum { EDITS = 64, ROUNDS = 31 };

struct edits {
    struct baker *baker;
    struct draw_params params;
    struct map *maps[EDITS];
    struct chunk_key keys[EDITS];
};

static void bake_each(struct edits *edits, bool patch) {
    struct fault fault;
    for (int i = 0; i < EDITS; i++) {
        const struct map *map = edits->maps[i];
        if (patch)
            assert_true(content_hash_of_box(map, &edits->params, chunk_box(edits->keys[i])).count);
        assert_ok(bake_chunk(edits->baker, map, &edits->params, edits->keys[i],
                             patch ? &map->changed.bounds : NULL, chunk_buffer((size_t)i), &fault),
                  fault);
    }
}

static void patch(void *edits) {
    bake_each(edits, true);
}

static void bake_whole(void *edits) {
    bake_each(edits, false);
}

static void copy(void *edits) {
    (void)edits;
    for (size_t i = 0; i < EDITS; i++)
        memcpy(chunk_buffer(i), chunk_buffer(COLD_BUFFERS - 1), CHUNK_BYTES);
}

BENCH_SUITE(patch) {
    struct map *map = textured_scene_map(3);
    struct edits edits = {baker_create(), draw_params_default(map->def), {0}, {{0}}};
    struct random random = {1};
    struct fault fault;
    for (int i = 0; i < EDITS; i++) {
        int32_t x = random_int(&random, 0, 119), y = random_int(&random, 0, 89);
        struct map *edited = edits.maps[i] = map_draft(map, &fault);
        assert_ok(map_set_cell(edited, 0, x, y, map_cell(map, 0, x, y) == 1 ? 2 : 1, &fault),
                  fault);
        map_seal(edited);
        edits.keys[i] = (struct chunk_key){floor_div((int64_t)(x - y) * 32, CHUNK_SIZE),
                                           floor_div((int64_t)(x + y + 1) * 16, CHUNK_SIZE), 0};
    }
    struct contender contenders[] = {{"new stamp and patch", &edits, .run = patch},
                                     {"copy of a chunk", &edits, .run = copy},
                                     {"full bake", &edits, .run = bake_whole}};
    const char *work = "one tile of 3 layers";
    bench_race(bench, work, contenders, 3, ROUNDS, EDITS);
    bench_target(bench, work, "of a copy plus a quarter of a bake",
                 contenders[0].median / (contenders[1].median + contenders[2].median / 4), AT_MOST,
                 1);
    for (int i = 0; i < EDITS; i++)
        map_unref(edits.maps[i]);
    baker_destroy(edits.baker);
    map_unref(map);
}
