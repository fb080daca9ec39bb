/* Generated maps as users ask for them: in a request, on the command line and from the library. */
#include "support/testing.h"

#include "support/daemon.h"
#include "support/pictures.h"
#include "support/plain_render.h"
#include "support/worlds.h"

#include <isobake/client.h>

#include <math.h>
#include <unistd.h>

struct served_world {
    struct daemon daemon;
    struct peer peer;
};

static int start(void **state) {
    struct served_world *served = *state = test_calloc(1, sizeof *served);
    daemon_start(&served->daemon, ARGUMENTS("--generate", "7,scale=300,relief=900", "--workers=2"));
    peer_connect(&served->peer, served->daemon.url);
    return 0;
}

static int stop(void **state) {
    struct served_world *served = *state;
    peer_finish(&served->peer);
    daemon_stop(&served->daemon);
    test_free(served);
    return 0;
}

static void bad_settings_are_refused_by_name(void **state) {
    static const char *const cases[][2] = {
        {"7", "generate"},
        {"{}", "seed"},
        {"{'seed': 0.5}", "seed"},
        {"{'seed': 9007199254740993}", "seed"},
        {"{'seed': 'seven'}", "seed"},
        {"{'seed': 1, 'scale': 7.9}", "scale"},
        {"{'seed': 1, 'octaves': 13}", "octaves"},
        {"{'seed': 1, 'octaves': 2.5}", "octaves"},
        {"{'seed': 1, 'roughness': 1.01}", "roughness"},
        {"{'seed': 1, 'warp': -0.1}", "warp"},
        {"{'seed': 1, 'sea_level': 2}", "sea_level"},
        {"{'seed': 1, 'relief': 1e9}", "relief"},
        {"{'seed': 1, 'verdicts': 0}", "verdicts"},
        {"{'seed': 1}, 'width': 5", "width"},
        {"{'seed': 1}, 'tile_width': 32", "tile_width"},
        {"{'seed': 1}, 'biome': 99", "biome"},
    };
    struct peer *peer = &((struct served_world *)*state)->peer;
    int64_t revision = field_int(peer_call(peer, "{'op': 'describe', 'map': 'world'}"), "revision");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_refused(
            peer_try(peer, "{'op': 'put_map', 'map': 'world', 'generate': %s}", cases[i][0]),
            "bad_request", cases[i][1]);
    for (int i = 0; i < 2 * WORLDGEN_SETTINGS; i++) {
        struct wire_writer *request = peer_begin(peer, "{'op': 'put_map', 'map': 'world'}");
        wire_open_map(request, "generate");
        wire_put_double(request, worldgen_setting_name(i / 2), i % 2 ? NAN : INFINITY);
        if (i / 2 != WORLDGEN_SEED)
            wire_put_int(request, "seed", 1);
        wire_close(request);
        assert_refused(peer_send(peer), "bad_request", worldgen_setting_name(i / 2));
    }
    assert_int_equal(field_int(peer_call(peer, "{'op': 'describe', 'map': 'world'}"), "revision"),
                     revision);
}

static void a_long_thin_read_is_refused(void **state) {
    struct peer *peer = &((struct served_world *)*state)->peer;
    peer_call(peer, "{'op': 'get_tiles', 'map': 'world', 'x': 0, 'y': 0, 'w': 4096}");
    assert_refused(
        peer_try(peer, "{'op': 'get_heights', 'map': 'world', 'x': 0, 'y': 0, 'h': 4097}"),
        "too_large", "4096 at most");
}

static void render_draws_what_the_daemon_serves(void **state) {
    struct image served =
        peer_render(&((struct served_world *)*state)->peer,
                    "{'op': 'render', 'map': 'world', 'viewport': {'w': 700, 'h': 600}}");
    const char *path = scratch_path("world.png");
    struct outcome outcome;
    program_run(&outcome,
                ARGUMENTS(ISOBAKE_PROGRAM, "render", "--generate=seed=7,relief=900,scale=300",
                          "--no-verdicts", "--rect=-350,-300,700,600", "-o", path));
    assert_int_equal(outcome.status, 0);
    struct image drawn = picture_of_file(path);
    assert_same_picture(&drawn, &served);
    image_finish(&drawn);
    image_finish(&served);
}

static void commands_say_what_is_wrong(void **state) {
    (void)state;
    static const char *const cases[][3] = {{"--generate=7", "--workers=1", "--rect"},
                                           {"--generate=7,warp=nan", "--rect=0,0,9,9", "warp"},
                                           {"--generate=7,warp", "--rect=0,0,9,9", "warp"},
                                           {"--generate=7x", "--rect=0,0,9,9", "seed"},
                                           {"--generate=7,rain=1", "--rect=0,0,9,9", "'rain'"},
                                           {"--generate=7", "demo", "one map"}};
    const char *path = scratch_path("never.png");
    struct outcome outcome;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        program_run(&outcome,
                    ARGUMENTS(ISOBAKE_PROGRAM, "render", cases[i][0], cases[i][1], "-o", path));
        assert_int_equal(outcome.status, 2);
        assert_contains(outcome.err, cases[i][2]);
        assert_int_not_equal(access(path, F_OK), 0);
    }
    program_run(&outcome, ARGUMENTS(ISOBAKE_PROGRAM, "serve", "--generate=1,octaves=0"));
    assert_int_equal(outcome.status, 2);
    assert_contains(outcome.err, "octaves");
}

static void the_library_generates_a_map(void **state) {
    struct served_world *served = *state;
    isobake_client *client = isobake_client_create(
        &(isobake_options){.size = sizeof(isobake_options), .url = served->daemon.url}, NULL);
    isobake_palette_entry lava = {200, "#ff4000", 0, ISOBAKE_BLOCKED};
    isobake_world world = {.size = sizeof world,
                           .name = "mine",
                           .seed = -5,
                           .octaves = 3,
                           .warp = ISOBAKE_ZERO,
                           .sea_level = -1,
                           .no_verdicts = true,
                           .biome = 2,
                           .palette = &lava,
                           .palette_count = 1};
    isobake_map_info info = {.size = sizeof info};
    int64_t revision;
    assert_int_equal(isobake_generate_map(client, &world, &revision, NULL), ISOBAKE_OK);
    assert_int_equal(isobake_describe(client, "mine", &info, NULL), ISOBAKE_OK);
    assert_true(info.endless && info.revision == revision && info.tile_bounds.x < -1000000000);

    const wire_value *worldgen =
        wire_find(peer_call(&served->peer, "{'op': 'describe', 'map': 'mine'}"), "generate");
    struct worldgen_params expected = worldgen_params_from_text("-5,octaves=3,warp=0,sea_level=-1");
    for (enum worldgen_setting setting = 0; setting < WORLDGEN_SETTINGS; setting++)
        assert_true(field_double(worldgen, worldgen_setting_name(setting)) ==
                    expected.values[setting]);
    assert_false(field_bool(worldgen, "verdicts"));
    peer_call(&served->peer, "{'op': 'set_tiles', 'map': 'mine', 'tiles': [[0, 0, 200]]}");

    world.relief = -2;
    assert_int_equal(isobake_generate_map(client, &world, NULL, NULL), ISOBAKE_BAD_REQUEST);
    assert_contains(isobake_message(client), "relief");
    isobake_client_destroy(client);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_settings_are_refused_by_name),
        cmocka_unit_test(a_long_thin_read_is_refused),
        cmocka_unit_test(render_draws_what_the_daemon_serves),
        cmocka_unit_test(commands_say_what_is_wrong),
        cmocka_unit_test(the_library_generates_a_map),
    };
    return cmocka_run_group_tests(tests, start, stop);
}
