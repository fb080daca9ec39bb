/* Generated maps through the service: the same everywhere, like palette maps, and editable. */
#include "support/testing.h"

#include "engine/map/biome.h"
#include "geometry/grid.h"
#include "support/plain_render.h"
#include "support/worlds.h"

#include <stdlib.h>
#include <xxhash.h>

struct scene {
    struct local local;
    struct peer peer;
};

static struct scene *scene_create(struct service_options options, const char *params_text) {
    struct scene *scene = test_calloc(1, sizeof *scene);
    struct fault fault;
    struct worldgen_params params = worldgen_params_from_text(params_text);
    options.engine.workers = options.engine.workers ? options.engine.workers : 2;
    assert_ok(local_init(&scene->local, options, &fault), fault);
    peer_join(&scene->peer, &scene->local);
    peer_generate(&scene->peer, "w", &params);
    return scene;
}

static void scene_destroy(struct scene *scene) {
    peer_finish(&scene->peer);
    local_finish(&scene->local);
    test_free(scene);
}

/* `what` is "tiles" or "heights". */
static struct wire_list read_square(struct peer *peer, const char *what, isobake_tile at,
                                    int side) {
    return field_list(peer_call(peer,
                                "{'op': 'get_%s', 'map': 'w', 'x': %d, 'y': %d, 'w': %d, 'h': %d}",
                                what, at.x, at.y, side, side),
                      what);
}

static int64_t read_one(struct peer *peer, const char *what, isobake_tile at) {
    return read_square(peer, what, at, 1).items[0].via.i64;
}

static void write_one(struct peer *peer, const char *what, isobake_tile at, int64_t value) {
    peer_call(peer, "{'op': 'set_%s', 'map': 'w', '%s': [[%d, %d, %d]]}", what, what, at.x, at.y,
              (int)value);
}

static uint64_t hash_picture(struct image picture) {
    uint64_t hash = XXH3_64bits(picture.pixels, (size_t)picture.w * picture.h * sizeof(uint32_t));
    image_finish(&picture);
    return hash;
}

static uint64_t hash_region(struct peer *peer, isobake_tile at, int level) {
    uint64_t hash = 0;
    for (int i = 0; i < 2; i++) {
        struct wire_list values = read_square(peer, i ? "heights" : "tiles", at, 48);
        for (size_t n = 0; n < values.count; n++)
            hash = hash_with(hash, values.items[n].via.u64);
    }
    struct image view = peer_render(peer,
                                    "{'op': 'render', 'map': 'w', 'viewport': {'w': 600, 'h': 400},"
                                    " 'camera': {'x': %d, 'y': %d, 'zoom': %.17g}}",
                                    at.x, at.y, 1.0 / (1 << level));
    return hash_with(hash, hash_picture(view));
}

/* A change to this hash changes users' worlds, and needs a new GENERATOR_RULES or DRAWING_RULES. */
static void a_seed_gives_one_world_everywhere(void **state) {
    (void)state;
    enum { BILLION = 1000000000 };
    static const isobake_tile places[] = {
        {0, 0}, {BILLION, BILLION}, {-BILLION, BILLION}, {BILLION, -BILLION}, {-BILLION, -BILLION}};
    static const int levels[] = {3, 0, 6, 1, 4};
    for (int i = 0; i < 4; i++) {
        setenv("ISOBAKE_SIMD", i / 2 ? "" : "scalar", 1);
        struct scene *scene = scene_create(
            (struct service_options){.engine = {.workers = i % 2 ? 8 : 1}}, "2024,sea_level=-0.2");
        assert_ptr_equal(world_of(local_map(&scene->local, "w"))->generators[0].kernel,
                         i / 2 && fractal_simd() ? fractal_simd() : fractal_scalar);
        uint64_t hash = 0;
        for (size_t n = 0; n < sizeof places / sizeof *places; n++)
            hash = hash_with(hash, hash_region(&scene->peer, places[n], levels[n]));
        assert_int_equal(hash, UINT64_C(0x993010cc4e8f1db9));
        scene_destroy(scene);
    }
    unsetenv("ISOBAKE_SIMD");
}

static void the_origin_is_open_ground(void **state) {
    (void)state;
    for (int seed = 0; seed < 40; seed++) {
        struct worldgen_params params = worldgen_params_default();
        struct generator generator;
        struct samples origin = {.count = 1};
        params.values[WORLDGEN_SEED] = seed;
        generator_init(&generator, &params);
        generator_sample(&generator, &origin);
        assert_true(origin.tiles[0] == TILE_GROUND || origin.tiles[0] == TILE_SCRUB);
        assert_in_range(origin.heights[0] >> HEIGHT_SHIFT, 0, 32);
    }
}

enum { COPY_SIDE = 96 };

/* Sends tiles (0, 0) to (95, 95) of the world, taken a sample at a time, as an ordinary map. */
static void put_copy(struct scene *scene) {
    const struct map *map = local_map(&scene->local, "w");
    uint8_t tiles[COPY_SIDE * COPY_SIDE];
    for (int i = 0; i < COPY_SIDE * COPY_SIDE; i++)
        tiles[i] = (uint8_t)map_cell(map, 0, i % COPY_SIDE, i / COPY_SIDE);
    peer_put_map(&scene->peer, "copy", COPY_SIDE, COPY_SIDE, tiles, "'biome': 1");
    struct wire_writer *request = peer_begin(&scene->peer, "{'op': 'set_heights', 'map': 'copy'}");
    wire_open_array(request, "heights");
    for (int i = 0; i < (COPY_SIDE + 1) * (COPY_SIDE + 1); i++) {
        int x = i % (COPY_SIDE + 1), y = i / (COPY_SIDE + 1);
        wire_open_array(request, NULL);
        wire_put_int(request, NULL, x);
        wire_put_int(request, NULL, y);
        wire_put_int(request, NULL, map_height(map, x, y));
        wire_close(request);
    }
    wire_close(request);
    assert_succeeded(peer_send(&scene->peer));
}

#define COPY_VIEW "'camera': {'x': 36, 'y': 36, 'zoom': %g}, 'viewport': {'w': %d, 'h': %d}"

static void it_is_drawn_picked_and_walked_like_a_palette_map(void **state) {
    (void)state;
    struct scene *scene =
        scene_create((struct service_options){0}, "3,scale=48,sea_level=-0.2,relief=500");
    struct peer *peer = &scene->peer;
    struct random random = {4};
    write_one(peer, "tiles", (isobake_tile){40, 40}, 0);
    write_one(peer, "tiles", (isobake_tile){41, 37}, TILE_TOWER);
    write_one(peer, "heights", (isobake_tile){48, 48}, 450);
    put_copy(scene);
    for (int level = 0; level <= 2; level++) {
        struct image pictures[2];
        for (int i = 0; i < 2; i++)
            pictures[i] =
                peer_render(peer, "{'op': 'render', 'map': '%s', " COPY_VIEW "}", i ? "copy" : "w",
                            1.0 / (1 << level), 1200 >> level, 600 >> level);
        assert_same_picture(&pictures[0], &pictures[1]);
        image_finish(&pictures[0]);
        image_finish(&pictures[1]);
    }
    int64_t paths = 0;
    for (int round = 0; round < 100; round++) {
        int x = random_int(&random, 0, 1199), y = random_int(&random, 0, 599);
        int64_t picked[2] = {0}, costs[2];
        for (int i = 0; i < 2; i++) {
            const char *name = i ? "copy" : "w";
            const wire_value *tile = wire_find(
                peer_call(peer, "{'op': 'pick', 'map': '%s', 'x': %d, 'y': %d, " COPY_VIEW "}",
                          name, x, y, 1.0, 1200, 600),
                "tile");
            if (tile)
                picked[i] = tile->via.array.ptr[0].via.i64 * 1000 + tile->via.array.ptr[1].via.i64;
            const wire_value *path = peer_call(
                peer,
                "{'op': 'path', 'map': '%s', 'from': [%d, %d], 'to': [%d, %d], 'max_nodes': 400}",
                name, 40 + x % 16, 40 + y % 16, 42 + x % 13, 42 + y % 13);
            costs[i] = field_bool(path, "found") ? field_int(path, "cost") : -1;
        }
        assert_int_equal(picked[0], picked[1]);
        assert_int_equal(costs[0], costs[1]);
        paths += costs[0] > 0;
    }
    assert_true(paths > 5);
    scene_destroy(scene);
}

static int64_t stamp_of(struct peer *peer, struct chunk_key key) {
    isobake_tile centre = chunk_centre(key);
    struct wire_list chunks = field_list(
        peer_call(peer,
                  "{'op': 'frame', 'map': 'w', 'wait_ms': 0, 'viewport': {'w': 2, 'h': 2},"
                  " 'camera': {'x': %d, 'y': %d, 'zoom': %.17g}}",
                  centre.x, centre.y, 1.0 / (1 << key.level)),
        "chunks");
    return chunks.count ? field_int(&chunks.items[0], "stamp") : 0;
}

static void open_ocean_is_baked_once_and_one_edit_shows_at_every_level(void **state) {
    (void)state;
    struct scene *scene = scene_create((struct service_options){0}, "1,sea_level=1,scale=16384");
    struct peer *peer = &scene->peer;
    for (int level = 0; level <= MAX_LEVEL; level++) {
        struct chunk_key key = {-3, 5, level}, beside = {-2, 5, level}, far = {1000, -999, level};
        int64_t bakes = peer_stat(peer, "bakes"), saved = peer_stat(peer, "bakes_saved");
        uint64_t calm = hash_picture(peer_render_chunk(peer, "w", key, ""));
        assert_int_equal(hash_picture(peer_render_chunk(peer, "w", far, "")), calm);
        int64_t stamp = stamp_of(peer, key);
        assert_int_equal(stamp_of(peer, far), stamp);
        assert_int_equal(peer_stat(peer, "bakes"), bakes + 1);
        assert_true(peer_stat(peer, "bakes_saved") > saved);

        write_one(peer, "tiles", chunk_centre(key), TILE_ROAD);
        assert_int_not_equal(hash_picture(peer_render_chunk(peer, "w", key, "")), calm);
        assert_int_equal(stamp_of(peer, beside), stamp);
        write_one(peer, "tiles", chunk_centre(key), TILE_DEEPS);
        assert_int_equal(stamp_of(peer, key), stamp);
    }
    assert_int_equal(peer_stat(peer, "generated_blocks"), 0);
    scene_destroy(scene);
}

static void edits_outlast_the_blocks_under_them(void **state) {
    (void)state;
    enum { BUDGET = 64 << 10 };
    struct scene *scene = scene_create(
        (struct service_options){.engine = {.block_bytes = BUDGET, .cache_bytes = 1}}, "9");
    struct peer *peer = &scene->peer;
    isobake_tile hole = {3, 2}, wall = {-1, -1}, corner = {0, 0};
    int64_t beside = read_one(peer, "heights", (isobake_tile){1, 0});
    write_one(peer, "tiles", hole, 0);
    write_one(peer, "tiles", wall, TILE_WALL);
    write_one(peer, "heights", corner, -77);
    uint64_t edited = hash_region(peer, (isobake_tile){-8, -8}, 0);
    read_square(peer, "tiles", (isobake_tile){5000, 5000}, 400);
    assert_true(peer_stat(peer, "dropped_blocks") > 500);
    assert_in_range(peer_stat(peer, "block_bytes"), BUDGET / 2, BUDGET);
    assert_int_equal(read_one(peer, "tiles", hole), 0);
    assert_int_equal(read_one(peer, "tiles", wall), TILE_WALL);
    assert_int_equal(read_one(peer, "heights", corner), -77);
    assert_int_equal(read_one(peer, "heights", (isobake_tile){1, 0}), beside);
    assert_int_equal(hash_region(peer, (isobake_tile){-8, -8}, 0), edited);
    scene_destroy(scene);
}

/* Edits fall around a corner of the chunk, and some are spikes that reach it from far away. */
static void no_edit_leaves_a_stale_chunk(void **state) {
    (void)state;
    struct scene *scene = scene_create((struct service_options){0}, "11,scale=300,sea_level=-0.1");
    struct peer *peer = &scene->peer;
    struct random random = {5};
    for (int level = 0; level <= MAX_LEVEL; level++) {
        struct chunk_key key = {0, -1, level};
        uint64_t before = hash_picture(peer_render_chunk(peer, "w", key, ""));
        int changes = 0;
        for (int round = 0; round < (level == 2 || level == 3 ? 6 : 16); round++) {
            int down = random_int(&random, -(4 << level), round % 2 ? 400 : 20);
            isobake_tile at = {down + random_int(&random, -3, 6), down};
            if (round % 2)
                write_one(peer, "heights", at, random_int(&random, -2000, 20000));
            else
                write_one(peer, "tiles", at, random_int(&random, 0, BIOME_TILE_END - 1));
            uint64_t after = hash_picture(peer_render_chunk(peer, "w", key, ""));
            assert_int_equal(after,
                             hash_picture(peer_render_chunk(peer, "w", key, ", 'fresh': true")));
            changes += after != before;
            before = after;
        }
        assert_true(changes > 0);
    }
    scene_destroy(scene);
}

static void an_edit_changes_only_the_stamps_that_it_reaches(void **state) {
    (void)state;
    struct scene *scene = scene_create((struct service_options){0}, "9");
    int64_t stamps[9];
    for (int i = 0; i < 9; i++)
        stamps[i] = stamp_of(&scene->peer, (struct chunk_key){i % 3 - 1, i / 3 - 1, 0});
    write_one(&scene->peer, "tiles", chunk_centre((struct chunk_key){0}), TILE_ROAD);
    for (int i = 0; i < 9; i++)
        assert_int_equal(stamp_of(&scene->peer, (struct chunk_key){i % 3 - 1, i / 3 - 1, 0}) !=
                             stamps[i],
                         i == 4);
    scene_destroy(scene);
}

static double mean_channel(const struct image *picture, int channel) {
    double sum = 0;
    for (int32_t y = 0; y < picture->h; y++)
        for (int32_t x = 0; x < picture->w; x++)
            sum += image_row(picture, y)[x] >> 8 * channel & 0xff;
    return sum / picture->w / picture->h;
}

/* Mountains, where a wrong light or lift would show most. */
static void zooming_out_does_not_jump(void **state) {
    (void)state;
    enum { PATCHES = 4 };
    struct scene *scene = scene_create((struct service_options){0}, "7,sea_level=-0.2");
    struct image finest = peer_render_chunk(&scene->peer, "w", (struct chunk_key){0, 0, 3}, "");
    for (int level = WORLD_OVERVIEW_LEVEL; level <= MAX_LEVEL; level++) {
        struct image coarse =
            peer_render_chunk(&scene->peer, "w", (struct chunk_key){0, 0, level}, "");
        for (int i = 0; i < PATCHES * PATCHES; i++) {
            int32_t big = CHUNK_SIZE / PATCHES, small = big >> (level - 3);
            struct image a = image_crop(&finest, i % PATCHES * big, i / PATCHES * big, big, big);
            struct image b =
                image_crop(&coarse, i % PATCHES * small, i / PATCHES * small, small, small);
            for (int channel = 0; channel < 4; channel++)
                assert_float_equal(mean_channel(&a, channel), mean_channel(&b, channel), 10);
        }
        image_finish(&coarse);
    }
    image_finish(&finest);
    scene_destroy(scene);
}

static void the_grid_ends_and_nothing_lies_beyond(void **state) {
    (void)state;
    struct scene *scene = scene_create((struct service_options){0}, "1,sea_level=1");
    for (int level = 0; level <= MAX_LEVEL; level += 2) {
        struct image corner =
            peer_render(&scene->peer,
                        "{'op': 'render', 'map': 'w', 'viewport': {'w': 64, 'h': 64},"
                        " 'camera': {'x': %d, 'y': %d, 'zoom': %.17g}}",
                        GRID_LIMIT, GRID_LIMIT, 1.0 / (1 << level));
        assert_int_equal(image_row(&corner, 0)[32] >> 24, 255);
        assert_int_equal(image_row(&corner, 63)[0], 0);
        image_finish(&corner);
    }
    static const char *const cameras[] = {"'x': 1.1e9", "'y': -4e9", "'x': 1e300"};
    for (size_t i = 0; i < sizeof cameras / sizeof *cameras; i++) {
        const wire_value *reply =
            peer_call(&scene->peer, "{'op': 'frame', 'map': 'w', 'blocks': true, 'camera': {%s}}",
                      cameras[i]);
        assert_int_equal(field_list(reply, "chunks").count, 0);
        assert_int_equal(field_list(reply, "blocks").count, 0);
    }
    scene_destroy(scene);
}

static void blocks_in_view_include_every_picked_one(void **state) {
    (void)state;
    struct scene *scene = scene_create((struct service_options){0}, "7,scale=200,sea_level=-0.4");
    const wire_value *reply =
        peer_call(&scene->peer, "{'op': 'frame', 'map': 'w', 'blocks': true}");
    struct wire_list blocks = field_list(reply, "blocks");
    bool listed[32][32] = {0};
    assert_in_range(blocks.count, 2, 40);
    for (size_t i = 0; i < blocks.count; i++) {
        const wire_value *pair = blocks.items[i].via.array.ptr;
        listed[pair[1].via.i64 + 16][pair[0].via.i64 + 16] = true;
    }
    for (int i = 0; i < 200; i++) {
        reply = peer_call(&scene->peer, "{'op': 'pick', 'map': 'w', 'x': %d, 'y': %d}",
                          i % 10 * 389 / 9, i / 10 * 843 / 19);
        const wire_value *tile = field_list(reply, "tile").items;
        assert_true(
            listed[(tile[1].via.i64 >> BLOCK_SHIFT) + 16][(tile[0].via.i64 >> BLOCK_SHIFT) + 16]);
    }
    scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_seed_gives_one_world_everywhere),
        cmocka_unit_test(the_origin_is_open_ground),
        cmocka_unit_test(it_is_drawn_picked_and_walked_like_a_palette_map),
        cmocka_unit_test(open_ocean_is_baked_once_and_one_edit_shows_at_every_level),
        cmocka_unit_test(edits_outlast_the_blocks_under_them),
        cmocka_unit_test(no_edit_leaves_a_stale_chunk),
        cmocka_unit_test(an_edit_changes_only_the_stamps_that_it_reaches),
        cmocka_unit_test(zooming_out_does_not_jump),
        cmocka_unit_test(the_grid_ends_and_nothing_lies_beyond),
        cmocka_unit_test(blocks_in_view_include_every_picked_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
