/* The real program, from another process. */
#include "support/testing.h"

#include "base/array.h"
#include "support/daemon.h"
#include "support/map_files.h"
#include "support/pictures.h"
#include "support/plain_render.h"
#include "support/stitch.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

/* The view is the world from (-800, 0) to (800, 800). */
static void assert_chunks_stitch_into_the_render(const char *path, const char *name,
                                                 const char *url) {
    struct outcome outcome;
    const char *picture = scratch_path("render.png");
    program_run(&outcome, ARGUMENTS(ISOBAKE_PROGRAM, "render", path, "--rect=-800,0,1600,800", "-o",
                                    picture));
    assert_int_equal(outcome.status, 0);

    struct daemon daemon;
    struct peer peer;
    struct hoard hoard = {0};
    daemon_start(&daemon, url ? ARGUMENTS(path, "--listen", url) : ARGUMENTS(path));
    peer_connect(&peer, daemon.url);
    const wire_value *reply =
        peer_call(&peer,
                  "{'op': 'frame', 'map': '%s', 'camera': {'x': 12.5, 'y': 12.5},"
                  " 'viewport': {'w': 1600, 'h': 800}, 'wait_ms': 50000}",
                  name);
    size_t chunks = hoard_take(&hoard, reply);
    struct image stitched = hoard_stitch(&hoard, reply, 1600, 800),
                 rendered = picture_of_file(picture);
    assert_same_picture(&stitched, &rendered);
    assert_in_range(chunks, 6, 8);
    reply = peer_call(&peer, "{'op': 'stats'}");
    assert_int_equal(field_int(reply, "bakes"), chunks);
    assert_true(text_is(field_text(reply, "simd"), kernels_select()->name));

    image_finish(&stitched);
    image_finish(&rendered);
    hoard_finish(&hoard);
    peer_finish(&peer);
    daemon_stop(&daemon);
}

static void a_public_map_is_served_over_ipc(void **state) {
    (void)state;
    assert_chunks_stitch_into_the_render(
        public_map("mapeditor+tiled/examples/isometric_grass_and_water.tmx"),
        "isometric_grass_and_water", NULL);
}

static void a_map_of_our_own_is_served_over_tcp(void **state) {
    (void)state;
    const char *path = scratch_path("field.v2.tmx");
    write_textured_map(path, (struct textured_map){.w = 25, .h = 25, .layers = 3});
    assert_chunks_stitch_into_the_render(path, "field.v2", "tcp://127.0.0.1:0");
}

static void nngcat_gets_an_answer(void **state) {
    (void)state;
    struct daemon daemon;
    struct outcome outcome;
    daemon_start(&daemon, NULL);
    program_run(&outcome, ARGUMENTS("nngcat", "--req", "--dial", daemon.url, "--data",
                                    "\x81\xa2op\xa5hello", "--quoted"));
    assert_int_equal(outcome.status, 0);
    assert_contains(outcome.out, ISOBAKE_VERSION);
    assert_contains(outcome.out, "demo");
    daemon_stop(&daemon);
}

static void signals_end_it_cleanly_and_stamps_outlive_it(void **state) {
    (void)state;
    static const int signals[] = {SIGTERM, SIGINT};
    int64_t epochs[2], stamps[2];
    for (int i = 0; i < 2; i++) {
        struct daemon daemon;
        struct peer peer;
        daemon_start(&daemon, ARGUMENTS(i ? "--workers=8" : "--workers=1"));
        peer_connect(&peer, daemon.url);
        const wire_value *reply = peer_call(&peer, "{'op': 'frame', 'map': 'demo'}");
        epochs[i] = field_int(reply, "epoch");
        stamps[i] = field_int(&field_list(reply, "chunks").items[0], "stamp");
        peer_begin(&peer, "{'op': 'render', 'map': 'demo', 'viewport': {'w': 2000, 'h': 2000}}");
        peer_post(&peer);
        assert_int_equal(daemon_signal(&daemon, signals[i]), 0);
        assert_int_not_equal(access(daemon.url + strlen("ipc://"), F_OK), 0);
        peer_finish(&peer);
    }
    assert_int_not_equal(epochs[0], epochs[1]);
    assert_int_equal(stamps[0], stamps[1]);
}

static void a_grid_of_32_mib_is_accepted(void **state) {
    (void)state;
    enum { WIDTH = 8192, HEIGHT = 4096 };
    uint8_t *tiles = test_calloc(WIDTH, HEIGHT);
    struct daemon daemon;
    struct peer peer;
    tiles[WIDTH * HEIGHT - 1] = 3;
    daemon_start(&daemon, NULL);
    peer_connect(&peer, daemon.url);
    peer_put_map(&peer, "wide", WIDTH, HEIGHT, tiles, "'biome': 3");
    const wire_value *reply = peer_call(&peer, "{'op': 'describe', 'map': 'wide'}");
    assert_int_equal(field_int(wire_find(reply, "bounds"), "y"), (WIDTH + HEIGHT - 2) * 16);
    peer_finish(&peer);
    daemon_stop(&daemon);
    test_free(tiles);
}

static void the_command_line_explains_itself(void **state) {
    (void)state;
    static const struct {
        const char *words[3];
        int status;
        const char *said;
    } cases[] = {
        {{"--version"}, 0, ISOBAKE_VERSION},
        {{"--help"}, 0, "snapshot"},
        {{"serve", "--help"}, 0, "--cache-mb"},
        {{NULL}, 2, "Usage"},
        {{"bake"}, 2, "unknown command 'bake'"},
        {{"serve", "--workers=0"}, 2, "--workers takes a whole number from 1"},
        {{"serve", "--listen"}, 2, "--listen needs a value"},
        {{"serve", "--frobnicate"}, 2, "unknown option"},
        {{"serve", "absent\n.tmx"}, 1, "absent\\x0a.tmx"},
        {{"serve", "--maps", "/absent"}, 1, "--maps /absent"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *const *words = cases[i].words;
        struct outcome outcome;
        program_run(&outcome, ARGUMENTS(ISOBAKE_PROGRAM, words[0], words[1], words[2]));
        assert_int_equal(outcome.status, cases[i].status);
        assert_contains(outcome.status ? outcome.err : outcome.out, cases[i].said);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_public_map_is_served_over_ipc),
        cmocka_unit_test(a_map_of_our_own_is_served_over_tcp),
        cmocka_unit_test(nngcat_gets_an_answer),
        cmocka_unit_test(signals_end_it_cleanly_and_stamps_outlive_it),
        cmocka_unit_test(a_grid_of_32_mib_is_accepted),
        cmocka_unit_test(the_command_line_explains_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
