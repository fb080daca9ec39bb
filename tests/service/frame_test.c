/* `frame`, the cache and the workers, through the service in this process. */
#include "support/testing.h"

#include "engine/map/palette.h"
#include "support/plain_render.h"
#include "support/stitch.h"

#include <math.h>
#include <stdlib.h>

enum { WIDTH = 120, HEIGHT = 90, KINDS = 3, MIB = 1 << 20 };

static const struct palette palette = {{
    [1] = {0xff40a040, 0, 1},
    [2] = {0xffc08020, -6, 1},
    [3] = {0xff2060a0, 18, 1},
}};

struct scene {
    struct local local;
    struct peer peer;
    struct hoard hoard;
    struct random random;
    uint8_t tiles[WIDTH * HEIGHT];
    int32_t w, h;
};

static struct scene *scene_create(unsigned workers, size_t cache_bytes) {
    struct scene *scene = test_calloc(1, sizeof *scene);
    struct fault fault;
    assert_ok(local_init(&scene->local,
                         (struct service_options){
                             .engine = {.workers = workers, .cache_bytes = cache_bytes}},
                         &fault),
              fault);
    peer_join(&scene->peer, &scene->local);
    scene->random.state = workers;
    scene->w = 390;
    scene->h = 844;
    for (size_t i = 0; i < sizeof scene->tiles; i++)
        scene->tiles[i] = (uint8_t)random_int(&scene->random, 1, KINDS);
    peer_put_map(&scene->peer, "m", WIDTH, HEIGHT, scene->tiles,
                 "'palette': [{'tile': 1, 'color': '#40a040'},"
                 "{'tile': 2, 'color': '#2080c0', 'elevation': -6},"
                 "{'tile': 3, 'color': '#a06020', 'elevation': 18}]");
    return scene;
}

static void scene_destroy(struct scene *scene) {
    peer_finish(&scene->peer);
    local_finish(&scene->local);
    hoard_finish(&scene->hoard);
    test_free(scene);
}

static void begin_frame(struct scene *scene, struct peer *peer, double x, double y, int wait_ms) {
    peer_begin(peer,
               "{'op': 'frame', 'map': 'm', 'camera': {'x': %.17g, 'y': %.17g},"
               " 'viewport': {'w': %d, 'h': %d}, 'wait_ms': %d}",
               x, y, scene->w, scene->h, wait_ms);
}

enum { WAIT = 50000 };

/* Returns how many chunks came with pixels. */
static size_t frame(struct scene *scene, double x, double y, int wait_ms,
                    const wire_value **reply) {
    begin_frame(scene, &scene->peer, x, y, wait_ms);
    hoard_name(&scene->hoard, &scene->peer.request);
    const wire_value *answer = assert_succeeded(peer_send(&scene->peer));
    if (reply)
        *reply = answer;
    return hoard_take(&scene->hoard, answer);
}

static void set_tile(struct scene *scene, int x, int y, int tile) {
    scene->tiles[y * WIDTH + x] = (uint8_t)tile;
    peer_call(&scene->peer, "{'op': 'set_tiles', 'map': 'm', 'tiles': [[%d, %d, %d]]}", x, y, tile);
}

static struct box world_box(const struct scene *scene, double x, double y) {
    int64_t left = (int64_t)floor((x - y) * 32 - scene->w / 2.0 + 0.5);
    int64_t top = (int64_t)floor((x + y) * 16 - scene->h / 2.0 + 0.5);
    return (struct box){left, top, left + scene->w, top + scene->h};
}

static void assert_shows_the_map(struct scene *scene, const wire_value *reply, double x, double y) {
    struct fault fault;
    struct map *map = palette_map_create(
        &(struct palette_grid){{64, 32}, WIDTH, HEIGHT, scene->tiles, NULL}, &palette, &fault);
    struct image expected = plain_render(map, world_box(scene, x, y));
    struct image actual = hoard_stitch(&scene->hoard, reply, scene->w, scene->h);
    assert_same_picture(&actual, &expected);
    image_finish(&actual);
    image_finish(&expected);
    map_unref(map);
}

static void frames_stay_right_through_edits_and_moves(void **state) {
    struct scene *scene = scene_create((unsigned)(uintptr_t)*state, (size_t)12 * MIB);
    double x = 20, y = 20;
    for (int step = 0; step < 60; step++) {
        x = step % 15 ? x + random_double(&scene->random, -2, 3)
                      : random_double(&scene->random, 0, WIDTH);
        y = step % 15 ? y + random_double(&scene->random, -2, 3)
                      : random_double(&scene->random, 0, HEIGHT);
        for (int edits = random_int(&scene->random, 0, 3); edits > 0; edits--) {
            set_tile(scene, (int)clamp64((int)x + random_int(&scene->random, -9, 9), 0, WIDTH - 1),
                     (int)clamp64((int)y + random_int(&scene->random, -9, 9), 0, HEIGHT - 1),
                     random_int(&scene->random, 0, KINDS));
            if (edits == 2)
                frame(scene, x, y, 0, NULL); /* leaves bakes under way during the next edit */
        }
        const wire_value *reply;
        frame(scene, x, y, WAIT, &reply);
        assert_shows_the_map(scene, reply, x, y);
    }
    assert_true(peer_stat(&scene->peer, "patches") > 10);
    scene_destroy(scene);
}

/* Whether a tile's own picture, with nothing around it, has a pixel in a box. */
static bool tile_reaches(int x, int y, int tile, struct box box) {
    static uint8_t alone[WIDTH * HEIGHT];
    struct fault fault;
    alone[y * WIDTH + x] = (uint8_t)tile;
    struct map *map = palette_map_create(
        &(struct palette_grid){{64, 32}, WIDTH, HEIGHT, alone, NULL}, &palette, &fault);
    alone[y * WIDTH + x] = 0;
    int64_t left = (int64_t)(x - y - 2) * 32, top = (int64_t)(x + y - 2) * 16;
    box = box_intersection(box, (struct box){left, top, left + 128, top + 96});
    struct image image = plain_render(map, box_is_empty(box) ? (struct box){0} : box);
    bool reaches = false;
    for (int32_t i = 0; i < image.w * image.h; i++)
        reaches |= image.pixels[i] != 0;
    image_finish(&image);
    map_unref(map);
    return reaches;
}

static void an_edit_restamps_just_the_chunks_that_it_reaches(void **state) {
    (void)state;
    struct scene *scene = scene_create(2, (size_t)64 * MIB);
    scene->w = scene->h = 1000;
    size_t most_changed = 0;
    frame(scene, 48, 48, WAIT, NULL);
    for (int i = 0; i < 60; i++) { /* around (48, 48), where four chunks meet */
        int x = random_int(&scene->random, 46, 50), y = random_int(&scene->random, 46, 50);
        int old = scene->tiles[y * WIDTH + x],
            new = (old + random_int(&scene->random, 1, KINDS)) % (KINDS + 1);
        int64_t before[4];
        const wire_value *reply;
        frame(scene, 48, 48, WAIT, &reply);
        assert_int_equal(field_list(reply, "chunks").count, 4);
        for (int c = 0; c < 4; c++)
            before[c] = field_int(&field_list(reply, "chunks").items[c], "stamp");
        set_tile(scene, x, y, new);
        size_t changed = frame(scene, 48, 48, WAIT, &reply);
        most_changed = changed > most_changed ? changed : most_changed;
        for (int c = 0; c < 4; c++) {
            const wire_value *chunk = &field_list(reply, "chunks").items[c];
            struct box box =
                chunk_box((struct chunk_key){field_int(chunk, "cx"), field_int(chunk, "cy"), 0});
            assert_int_equal(field_int(chunk, "stamp") != before[c],
                             tile_reaches(x, y, old, box) || tile_reaches(x, y, new, box));
        }
    }
    assert_int_equal(most_changed, 4);
    scene_destroy(scene);
}

static void a_camera_at_rest_costs_nothing(void **state) {
    (void)state;
    static const size_t budgets[] = {1, MIB, (size_t)8 * MIB, (size_t)256 * MIB};
    for (size_t i = 0; i < 4; i++) {
        struct scene *scene = scene_create(2, budgets[i]);
        for (int place = 0; place < 30; place++) {
            double x = random_double(&scene->random, 0, WIDTH),
                   y = random_double(&scene->random, 0, HEIGHT);
            frame(scene, x, y, WAIT, NULL);
            local_settle(&scene->local);
            int64_t bakes = peer_stat(&scene->peer, "bakes");
            for (int again = 0; again < 3; again++)
                assert_int_equal(frame(scene, x, y, WAIT, NULL), 0);
            local_settle(&scene->local);
            assert_int_equal(peer_stat(&scene->peer, "bakes"), bakes);
        }
        scene_destroy(scene);
    }
}

/* Only stamps are kept, since what matters here is the daemon's memory. */
static size_t pan_frame(struct scene *scene, double x, double y, int64_t held[6], size_t count) {
    begin_frame(scene, &scene->peer, x, y, WAIT);
    wire_open_array(&scene->peer.request, "have");
    for (size_t i = 0; i < count; i++)
        wire_put_int(&scene->peer.request, NULL, held[i]);
    wire_close(&scene->peer.request);
    const wire_value *reply = assert_succeeded(peer_send(&scene->peer));
    struct wire_list chunks = field_list(reply, "chunks");
    assert_true(field_bool(reply, "complete"));
    assert_in_range(chunks.count, 1, 6);
    for (size_t i = 0; i < chunks.count; i++)
        held[i] = field_int(&chunks.items[i], "stamp");
    return chunks.count;
}

static void fast_panning_stays_within_8_mib(void **state) {
    (void)state;
    enum { FRAMES = 10002, LAP = FRAMES / 3, SWEEPS = 12, WARM_UP = 300 };
    static const int32_t sizes[3][2] = {{390, 844}, {844, 390}, {880, 420}};
    struct scene *scene = scene_create(2, (size_t)8 * MIB);
    const struct bake_scheduler *bakes = &scene->local.service->engine.bakes;
    uint64_t warm_buffers = 0, blocks_visited = 0;
    int64_t held[6];
    size_t count = 0;
    for (int i = 0; i < FRAMES; i++) {
        double along = (double)(i % LAP) / LAP;
        double x = fabs(fmod(along * SWEEPS, 2) - 1) * (WIDTH - 1), y = along * HEIGHT;
        scene->w = sizes[i / LAP][0];
        scene->h = sizes[i / LAP][1];
        blocks_visited |= UINT64_C(1) << ((int)y / 16 * 8 + (int)x / 16);
        if (i % 25 == 0)
            set_tile(scene, (int)x, (int)y, random_int(&scene->random, 1, KINDS));
        count = pan_frame(scene, x, y, held, count);
        assert_in_range(bakes->cache.bytes, 0, 8 * MIB);
        warm_buffers = i == WARM_UP ? bakes->buffers.allocated : warm_buffers;
    }
    assert_int_equal(__builtin_popcountll(blocks_visited), 8 * 6);
    assert_int_equal(bakes->buffers.allocated, warm_buffers);
    assert_true(bakes->cache.evictions > 500);
    scene_destroy(scene);
}

static void a_view_larger_than_the_cache_is_served(void **state) {
    (void)state;
    struct scene *scene = scene_create(2, MIB);
    const wire_value *reply;
    scene->w = 1600;
    scene->h = 1100;
    assert_true(frame(scene, 50, 40, WAIT, &reply) >= 12);
    assert_shows_the_map(scene, reply, 50, 40);
    assert_int_equal(peer_stat(&scene->peer, "buffer_bytes"), MIB);

    /* A client that never waits gets it too, and nothing is baked twice. */
    int64_t bakes = peer_stat(&scene->peer, "bakes");
    size_t chunks = frame(scene, 90, 30, 0, NULL);
    local_settle(&scene->local);
    chunks += frame(scene, 90, 30, 0, &reply);
    assert_shows_the_map(scene, reply, 90, 30);
    assert_int_equal(peer_stat(&scene->peer, "bakes") - bakes, chunks);
    assert_int_equal(peer_stat(&scene->peer, "overflow_bytes"), 0);
    scene_destroy(scene);
}

static void busy_workers_do_not_hold_up_a_frame(void **state) {
    (void)state;
    struct scene *scene = scene_create(3, (size_t)64 * MIB);
    const wire_value *reply;
    frame(scene, 40, 40, WAIT, NULL);
    struct blockade *blockade = local_hold_workers(&scene->local);
    set_tile(scene, 44, 40, 0);
    for (int wait_ms = 0; wait_ms <= 5; wait_ms += 5) {
        assert_int_equal(frame(scene, 40, 40, wait_ms, &reply), 0);
        assert_false(field_bool(reply, "complete"));
        struct wire_list chunks = field_list(reply, "chunks");
        int pending = 0;
        for (size_t i = 0; i < chunks.count; i++) {
            const wire_value *fallback = wire_find(&chunks.items[i], "fallback");
            if (!wire_find(&chunks.items[i], "pending"))
                continue;
            pending++;
            assert_int_equal(field_int(fallback, "sw"), CHUNK_SIZE);
            assert_int_not_equal(field_int(fallback, "stamp"),
                                 field_int(&chunks.items[i], "stamp"));
        }
        assert_int_equal(pending, 1);
    }
    local_free_workers(&scene->local, blockade);
    frame(scene, 40, 40, WAIT, &reply);
    assert_shows_the_map(scene, reply, 40, 40);
    scene_destroy(scene);
}

static void a_coarser_picture_stands_in(void **state) {
    (void)state;
    struct scene *scene = scene_create(1, (size_t)64 * MIB);
    const wire_value *reply = peer_call(
        &scene->peer,
        "{'op': 'frame', 'map': 'm', 'camera': {'x': 40, 'y': 40, 'zoom': 0.25}, 'wait_ms': %d}",
        WAIT);
    hoard_take(&scene->hoard, reply);
    struct blockade *blockade = local_hold_workers(&scene->local);
    frame(scene, 40, 40, 0, &reply);
    const wire_value *chunk = &field_list(reply, "chunks").items[0],
                     *fallback = wire_find(chunk, "fallback");
    assert_int_equal(field_int(chunk, "cx"), -1);
    assert_int_equal(field_int(chunk, "cy"), 1);
    assert_int_equal(field_int(fallback, "sx"), 384);
    assert_int_equal(field_int(fallback, "sy"), 128);
    assert_int_equal(field_int(fallback, "sh"), 128);
    local_free_workers(&scene->local, blockade);
    scene_destroy(scene);
}

static void jobs_merge_and_unwanted_ones_are_dropped(void **state) {
    (void)state;
    struct scene *scene = scene_create(2, (size_t)64 * MIB);
    struct peer other, leaver;
    const wire_value *reply;
    peer_join(&other, &scene->local);
    peer_join(&leaver, &scene->local);
    struct blockade *blockade = local_hold_workers(&scene->local);
    frame(scene, 100, 20, 0, &reply);
    size_t left_behind = field_list(reply, "chunks").count;
    frame(scene, 40, 40, 0, &reply);
    size_t wanted = field_list(reply, "chunks").count;
    assert_int_equal(peer_stat(&scene->peer, "dropped"), left_behind);

    begin_frame(scene, &other, 40, 40, WAIT);
    peer_post(&other);
    begin_frame(scene, &leaver, 10, 80, WAIT);
    peer_post(&leaver);
    peer_finish(&leaver);
    assert_int_equal(peer_stat(&scene->peer, "queued"), wanted);
    assert_int_equal(peer_stat(&scene->peer, "merged"), wanted);
    local_free_workers(&scene->local, blockade);
    assert_true(field_bool(peer_await(&other), "complete"));
    assert_int_equal(peer_stat(&scene->peer, "bakes"), wanted);
    peer_finish(&other);
    scene_destroy(scene);
}

static void a_walker_finds_its_chunks_baked(void **state) {
    (void)state;
    struct scene *scene = scene_create(2, (size_t)16 * MIB);
    double x = 15, y = 15;
    frame(scene, x, y, WAIT, NULL);
    for (int step = 0; step < 900; step++) {
        const wire_value *reply;
        x += step / 150 % 3 == 2 ? -0.1 : 0.15;
        y += step / 150 % 2 ? 0.15 : -0.02;
        frame(scene, x, y, 0, &reply);
        assert_true(field_bool(reply, "complete"));
        local_settle(&scene->local);
    }
    assert_true(peer_stat(&scene->peer, "prefetches") > 10);
    scene_destroy(scene);
}

static void prefetching_never_evicts_what_is_on_screen(void **state) {
    (void)state;
    struct scene *scene = scene_create(2, (size_t)6 * MIB);
    for (int step = 0; step < 20; step++) { /* six chunks, all the way, with more just below */
        struct image image = peer_render(&scene->peer, "{'map': 'm', 'camera': {'x': %g, 'y': %g}}",
                                         40 + step * 0.05, 40 + step * 0.05);
        image_finish(&image);
        local_settle(&scene->local);
    }
    assert_int_equal(peer_stat(&scene->peer, "bakes"), 6);
    assert_int_equal(peer_stat(&scene->peer, "evictions"), 0);
    scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(frames_stay_right_through_edits_and_moves, (void *)1),
        cmocka_unit_test_prestate(frames_stay_right_through_edits_and_moves, (void *)8),
        cmocka_unit_test(an_edit_restamps_just_the_chunks_that_it_reaches),
        cmocka_unit_test(a_camera_at_rest_costs_nothing),
        cmocka_unit_test(fast_panning_stays_within_8_mib),
        cmocka_unit_test(a_view_larger_than_the_cache_is_served),
        cmocka_unit_test(busy_workers_do_not_hold_up_a_frame),
        cmocka_unit_test(a_coarser_picture_stands_in),
        cmocka_unit_test(jobs_merge_and_unwanted_ones_are_dropped),
        cmocka_unit_test(a_walker_finds_its_chunks_baked),
        cmocka_unit_test(prefetching_never_evicts_what_is_on_screen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
