/* One world served twice, with verdicts and without, must give the same answer to everything. */
#include "support/testing.h"

#include "engine/map/biome.h"
#include "engine/worldgen/chunk_hash.h"
#include "geometry/grid.h"
#include "support/worlds.h"

#include <string.h>

enum { ON, OFF, SIDES };

struct twins {
    struct local locals[SIDES];
    struct peer peers[SIDES];
    struct random random;
    double bound_share, slope_share; /* of the proved constants, that the verdicts go by */

    int differences, paths_found;
    int uniform_chunks[MAX_LEVEL + 1];
};

static struct twins *twins_create(double bound_share, double slope_share) {
    struct twins *twins = test_calloc(1, sizeof *twins);
    for (int side = ON; side < SIDES; side++) {
        struct service_options options = {
            .engine = {.workers = 1, .cache_bytes = 16 << 20, .without_verdicts = side == OFF}};
        struct fault fault;
        assert_ok(local_init(&twins->locals[side], options, &fault), fault);
        peer_join(&twins->peers[side], &twins->locals[side]);
    }
    twins->bound_share = bound_share;
    twins->slope_share = slope_share;
    return twins;
}

static void twins_destroy(struct twins *twins) {
    for (int side = ON; side < SIDES; side++) {
        peer_finish(&twins->peers[side]);
        local_finish(&twins->locals[side]);
    }
    test_free(twins);
}

static void generate(struct twins *twins, const struct worldgen_params *params) {
    for (int side = ON; side < SIDES; side++)
        peer_generate(&twins->peers[side], "w", params);
    const struct map *map = local_map(&twins->locals[ON], "w");
    for (int level = 0; level <= MAX_LEVEL; level++) {
        struct generator *generator = &((struct world *)map->source)->generators[level];
        generator->noise_bound = (int32_t)(generator->noise_bound * twins->bound_share);
        generator->noise_slope = (int32_t)(generator->noise_slope * twins->slope_share);
    }
}

/* Sends a request to both, and counts it if one member of the replies differs. */
PEER_FORMAT(3)
static const wire_value *compare(struct twins *twins, const char *key, const char *format, ...) {
    char request[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(request, sizeof request, format, arguments);
    va_end(arguments);
    const wire_value *on = peer_call(&twins->peers[ON], "%s", request);
    const wire_value *off = peer_call(&twins->peers[OFF], "%s", request);
    twins->differences += !msgpack_object_equal(*wire_find(on, key), *wire_find(off, key));
    return on;
}

static void compare_ground(struct twins *twins, isobake_tile at) {
    compare(twins, "tiles", "{'op': 'get_tiles', 'map': 'w', 'x': %d, 'y': %d, 'w': 64, 'h': 64}",
            at.x - 32, at.y - 32);
    compare(twins, "heights",
            "{'op': 'get_heights', 'map': 'w', 'x': %d, 'y': %d, 'w': 64, 'h': 64}", at.x - 32,
            at.y - 32);
    const wire_value *path =
        compare(twins, "nodes",
                "{'op': 'path', 'map': 'w', 'from': [%d, %d], 'to': [%d, %d], 'max_nodes': 5000}",
                at.x, at.y, at.x + random_int(&twins->random, -25, 25),
                at.y + random_int(&twins->random, -25, 25));
    twins->paths_found += field_bool(path, "found");
}

static void compare_pixels(struct twins *twins, struct chunk_key key) {
    struct image on = peer_render_chunk(&twins->peers[ON], "w", key, "");
    struct image off = peer_render_chunk(&twins->peers[OFF], "w", key, "");
    twins->differences += memcmp(on.pixels, off.pixels, CHUNK_BYTES) != 0;
    image_finish(&on);
    image_finish(&off);
}

static void edit(struct twins *twins, isobake_tile at) {
    compare(twins, "revision", "{'op': 'set_tiles', 'map': 'w', 'tiles': [[%d, %d, %d]]}", at.x,
            at.y, random_int(&twins->random, 0, BIOME_TILE_END - 1));
    compare(twins, "revision", "{'op': 'set_heights', 'map': 'w', 'heights': [[%d, %d, %d]]}",
            at.x + random_int(&twins->random, -300, 300), at.y,
            random_int(&twins->random, -9000, 9000));
}

static bool is_uniform(const struct map *map, struct chunk_key key) {
    return content_hash_is_uniform(generated_chunk_hash(map, chunk_box(key), key.level));
}

/* A verdict is nearest to being wrong in the last uniform chunk before one that is not. */
static struct chunk_key find_last_uniform(const struct map *map, struct chunk_key start) {
    struct chunk_key key = start;
    bool was_uniform = false;
    for (int step = 0; step < 200; step++, key.cy++) {
        bool uniform = is_uniform(map, key);
        if (was_uniform && !uniform)
            return (struct chunk_key){key.cx, key.cy - 1, key.level};
        was_uniform = uniform;
    }
    return start;
}

static void compare_place(struct twins *twins, int level, bool edits) {
    int reach = random_int(&twins->random, 0, 1) ? 1000000000 : 5000;
    isobake_tile start = {random_int(&twins->random, -reach, reach),
                          random_int(&twins->random, -reach, reach)};
    const struct map *map = local_map(&twins->locals[ON], "w");
    struct chunk_key key = find_last_uniform(map, chunk_over(start, level));
    twins->uniform_chunks[level] += is_uniform(map, key);
    if (level == 0)
        compare_pixels(twins, (struct chunk_key){key.cx, key.cy - 1, 0});
    compare_pixels(twins, key);
    key.cy++;
    if (edits)
        edit(twins, chunk_centre(key));
    compare_pixels(twins, key);
    compare_ground(twins, chunk_centre(key));
}

enum { WORLDS = 84 };

/* Stops at the first difference. The first two worlds have every setting at an extreme. */
static void compare_worlds(struct twins *twins) {
    static const char *const extremes[] = {
        "1,scale=8,octaves=12,roughness=1,warp=2,sea_level=-1,relief=8192",
        "2,scale=16384,octaves=1,roughness=0,warp=0,sea_level=1,relief=0"};
    for (int i = 0; i < WORLDS && !twins->differences; i++) {
        struct worldgen_params params =
            i < 2 ? worldgen_params_from_text(extremes[i]) : random_worldgen_params(&twins->random);
        if (i % 5 == 4) { /* one plain octave leaves the bounds the least to spare */
            params.values[WORLDGEN_OCTAVES] = 1;
            params.values[WORLDGEN_WARP] = 0;
            params.values[WORLDGEN_SCALE] = random_int(&twins->random, 16, 160);
            params.values[WORLDGEN_SEA_LEVEL] = random_double(&twins->random, 0, 0.9);
        }
        generate(twins, &params);
        compare_place(twins, 0, i % 2);
        compare_place(twins, 1 + i % MAX_LEVEL, i / MAX_LEVEL % 2);
    }
}

static void verdicts_change_nothing_and_fire_often(void **state) {
    (void)state;
    static const struct {
        const char *name;
        int64_t least;
    } counters[] = {{"uniform_blocks", 1000}, {"culled_blocks", 1000}, {"uniform_chunks", 50}};
    struct twins *twins = twins_create(1, 1);
    compare_worlds(twins);
    assert_int_equal(twins->differences, 0);
    for (size_t i = 0; i < sizeof counters / sizeof *counters; i++) {
        assert_in_range(peer_stat(&twins->peers[ON], counters[i].name), counters[i].least, 1 << 30);
        assert_int_equal(peer_stat(&twins->peers[OFF], counters[i].name), 0);
    }
    assert_in_range(peer_stat(&twins->peers[ON], "bakes_saved"), 10, 1 << 30);
    for (int level = 0; level <= MAX_LEVEL; level++)
        assert_in_range(twins->uniform_chunks[level], 1, WORLDS);
    assert_in_range(twins->paths_found, 20, 2 * WORLDS);
    twins_destroy(twins);
}

static void assert_caught(double bound_share, double slope_share) {
    struct twins *twins = twins_create(bound_share, slope_share);
    compare_worlds(twins);
    assert_int_not_equal(twins->differences, 0);
    twins_destroy(twins);
}

static void a_bound_that_is_too_small_is_caught(void **state) {
    (void)state;
    assert_caught(0.5, 1);
}

static void a_slope_that_is_too_small_is_caught(void **state) {
    (void)state;
    assert_caught(1, 0.25);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(verdicts_change_nothing_and_fire_often),
        cmocka_unit_test(a_bound_that_is_too_small_is_caught),
        cmocka_unit_test(a_slope_that_is_too_small_is_caught),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
