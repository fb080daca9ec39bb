/* A daemon of the client's own, and what the client sends to the next one when it dies. */
#include "support/daemon.h"
#include "support/mock_daemon.h"
#include "support/waiting.h"

#include "base/array.h"
#include "client/change_rules.h"
#include "daemon/ops/operations.h"

#include <isobake/client.h>

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 12, WIDTH = 400, HEIGHT = 240, PICTURE_BYTES = WIDTH * HEIGHT * 4 };

static const isobake_view view = {sizeof view, "m", 6, 6, .width = WIDTH, .height = HEIGHT};
static char last_warning[1024];
static int warning_count;

static void note_warning(void *context, const char *message) {
    (void)context;
    snprintf(last_warning, sizeof last_warning, "%s", message);
    warning_count++;
}

static isobake_client *spawn(isobake_options options, const char *const *arguments) {
    isobake_error error;
    options.size = sizeof options;
    options.timeout_ms = 60000;
    options.warn = note_warning;
    warning_count = 0;
    isobake_sidecar sidecar = {sizeof sidecar, ISOBAKE_PROGRAM, .arguments = arguments};
    isobake_client *client = isobake_client_spawn(&options, &sidecar, &error);
    assert_ok(client, error);
    return client;
}

static void crash(isobake_client *client) {
    int64_t pid;
    assert_eventually((pid = isobake_sidecar_pid(client)) != 0);
    assert_int_equal(kill((pid_t)pid, SIGKILL), 0);
    assert_eventually(isobake_sidecar_pid(client) != pid);
}

#define assert_done(client, call)                                                                  \
    do {                                                                                           \
        if ((call) != ISOBAKE_OK)                                                                  \
            fail_msg("%s failed: %s", #call, isobake_message(client));                             \
    } while (0)

static isobake_status put_map(isobake_client *client, uint8_t tile, isobake_ticket *ticket) {
    uint8_t tiles[SIDE * SIDE];
    memset(tiles, tile, sizeof tiles);
    isobake_map map = {sizeof map, "m", SIDE, SIDE, tiles, .biome = 1};
    return isobake_put_map(client, &map, NULL, ticket);
}

static isobake_status set_tile(isobake_client *client, const char *map, isobake_tile_change change,
                               isobake_ticket *ticket) {
    isobake_edit edit = {sizeof edit, map, .changes = &change, .change_count = 1};
    return isobake_set_tiles(client, &edit, NULL, ticket);
}

static uint32_t tile_at(isobake_client *client, const char *map, int32_t x, int32_t y) {
    uint32_t tile;
    isobake_tiles tiles = {sizeof tiles, .cells = {x, y, 1, 1}, .tiles = &tile};
    assert_done(client, isobake_get_tiles(client, map, &tiles, NULL));
    return tile;
}

static void a_sidecar_comes_back_and_leaves_nothing_behind(void **state) {
    (void)state;
    isobake_client *client = spawn((isobake_options){0}, NULL);
    assert_done(client, put_map(client, 1, NULL));
    crash(client);
    assert_int_equal(isobake_describe(client, "m", NULL, NULL), ISOBAKE_UNKNOWN_MAP);
    assert_true(isobake_restarted(client));

    char folder[256];
    snprintf(folder, sizeof folder, "%s", isobake_url(client) + strlen("ipc://"));
    *strrchr(folder, '/') = '\0';
    assert_int_equal(access(folder, F_OK), 0);
    pid_t pid = (pid_t)isobake_sidecar_pid(client);
    isobake_client_destroy(client);
    assert_int_equal(kill(pid, 0), -1);
    assert_int_equal(access(folder, F_OK), -1);
}

static void a_sidecar_that_cannot_start_says_why(void **state) {
    (void)state;
    isobake_error error;
    isobake_sidecar sidecar = {sizeof sidecar, ISOBAKE_PROGRAM, .arguments = ARGUMENTS("no.tmx")};
    assert_null(isobake_client_spawn(NULL, &sidecar, &error));
    assert_int_equal(error.status, ISOBAKE_IO_ERROR);
    assert_contains(error.message, "cannot read no.tmx");
    sidecar.program = scratch_path("no-such-program");
    assert_null(isobake_client_spawn(NULL, &sidecar, &error));
    assert_contains(error.message, "no-such-program: No such file");
    sidecar.size = 0;
    assert_null(isobake_client_spawn(NULL, &sidecar, &error));
    assert_contains(error.message, "sidecar.size");
}

/* Some of these fail, as when a sprite is missing. The log must then leave them out. */
static isobake_status change_at_random(isobake_client *client, struct random *random,
                                       isobake_ticket *ticket) {
    static const char *const names[] = {"a", "b", "c"}, *const colors[] = {"#ff0000", "#0000ff"};
    int32_t x = random_int(random, 4, 7), y = random_int(random, 4, 7);
    int64_t n = random_int(random, 0, 59);
    isobake_sprite_id id = {random_int(random, 0, 5), n % 2 ? names[n % 3] : NULL};
    const char *image = n % 4 ? names[n % 3] : NULL;
    uint32_t pixels[16 * 16];
    for (size_t i = 0; i < COUNT_OF(pixels); i++)
        pixels[i] = 0xff000000u | (uint32_t)n * 0x040302u;
    isobake_move move = {sizeof move, id, x, y, .image = image};
    isobake_view moving = view;
    moving.moves = &move;
    moving.move_count = 1;
    isobake_height_change corner = {x, y, (double)n};
    switch (random_int(random, 0, 11)) {
    case 0:
        return n < 15   ? put_map(client, (uint8_t)(1 + n), ticket)
               : n < 20 ? isobake_drop_all_sprites(client, "m", ticket)
                        : isobake_drop_image(client, "m", names[n % 3], ticket);
    case 1:
        return isobake_drop_sprites(client, "m", &id, 1, ticket);
    case 2:
        return isobake_put_image(client,
                                 &(isobake_image){sizeof(isobake_image), "m", names[n % 3], .w = 16,
                                                  .h = 16, .pixels = {pixels, sizeof pixels}},
                                 ticket);
    case 3:
        return isobake_set_heights(client,
                                   &(isobake_height_edit){sizeof(isobake_height_edit), "m", &corner,
                                                          1, .height_scale = n % 2 ? 0.5 : 0.25},
                                   NULL, ticket);
    case 4:
    case 5:
        return isobake_move_sprites(client, "m", &move, 1, ticket);
    case 6:
        return isobake_render(client, &moving, NULL, ticket);
    case 7:
    case 8:
        return set_tile(client, "m", (isobake_tile_change){x, y, (uint32_t)n % 19}, ticket);
    default:
        return isobake_put_sprites(client, "m",
                                   &(isobake_sprite){sizeof(isobake_sprite), id, x, y, .height = 20,
                                                     .color = image ? NULL : colors[x % 2],
                                                     .image = image},
                                   1, ticket);
    }
}

static void a_crash_changes_nothing_that_a_game_sees(void **state) {
    (void)state;
    enum { ROUNDS = 6, CHANGES = 60 };
    isobake_client *steady = spawn((isobake_options){0}, ARGUMENTS("--workers", "1"));
    isobake_client *crashing =
        spawn((isobake_options){.restore = true}, ARGUMENTS("--workers", "1"));
    assert_done(steady, put_map(steady, 1, NULL));
    assert_done(crashing, put_map(crashing, 1, NULL));
    struct random random = {14};
    for (int round = 0; round < ROUNDS; round++) {
        isobake_status expected[CHANGES];
        isobake_ticket tickets[CHANGES];
        for (int i = 0; i < CHANGES; i++) {
            struct random same = random;
            expected[i] = change_at_random(steady, &same, NULL);
            assert_int_equal(change_at_random(crashing, &random, &tickets[i]), ISOBAKE_PENDING);
            if (i == round * CHANGES / ROUNDS)
                crash(crashing);
        }
        /* The order of the polls must not become that of the log. */
        for (int i = CHANGES; i--;)
            assert_int_equal(isobake_wait(crashing, tickets[i]), expected[i]);
        const isobake_picture *right, *restored;
        assert_done(steady, isobake_render(steady, &view, &right, NULL));
        assert_done(crashing, isobake_render(crashing, &view, &restored, NULL));
        assert_memory_equal(restored->pixels, right->pixels, PICTURE_BYTES);
    }
    assert_false(isobake_restarted(crashing));
    assert_int_equal(warning_count, 0);
    isobake_client_destroy(crashing);
    isobake_client_destroy(steady);
}

static void a_frame_waits_for_the_restore(void **state) {
    (void)state;
    isobake_client *client = spawn((isobake_options){.restore = true}, NULL);
    const isobake_frame *frame;
    assert_done(client, put_map(client, 1, NULL));
    assert_done(client, set_tile(client, "m", (isobake_tile_change){6, 6, 16}, NULL));
    assert_done(client, set_tile(client, "demo", (isobake_tile_change){1, 1, 2}, NULL));
    isobake_view patient = view;
    patient.wait_ms = 50000;
    assert_done(client, isobake_get_frame(client, &patient, &frame, NULL));
    uint64_t stamp = frame->blits->picture->stamp, epoch = isobake_epoch(client);
    crash(client);
    assert_done(client, isobake_get_frame(client, &patient, &frame, NULL));
    assert_int_equal(frame->blits->picture->stamp, stamp);
    assert_int_not_equal(isobake_epoch(client), epoch);

    /* The new daemon has this map already, and takes the edit before the older one is restored. */
    crash(client);
    assert_done(client, set_tile(client, "demo", (isobake_tile_change){1, 1, 3}, NULL));
    assert_int_equal(tile_at(client, "demo", 1, 1), 3);

    assert_done(client, isobake_drop_map(client, "demo", NULL));
    assert_done(client, isobake_drop_map(client, "m", NULL));
    crash(client);
    assert_int_equal(isobake_describe(client, "demo", NULL, NULL), ISOBAKE_UNKNOWN_MAP);
    assert_int_equal(isobake_describe(client, "m", NULL, NULL), ISOBAKE_UNKNOWN_MAP);
    isobake_client_destroy(client);
}

static void the_game_is_told_of_what_cannot_be_restored(void **state) {
    (void)state;
    isobake_client *client = spawn((isobake_options){.restore = true, .restore_bytes = 4096}, NULL);
    assert_done(client, put_map(client, 1, NULL));
    for (int i = 0; i < 500; i++)
        assert_done(client,
                    set_tile(client, "m", (isobake_tile_change){i % 3, 0, 1 + i % 7}, NULL));
    assert_int_equal(warning_count, 0);
    for (int i = 0; i < SIDE * SIDE; i++)
        assert_done(client,
                    set_tile(client, "m", (isobake_tile_change){i % SIDE, i / SIDE, 2}, NULL));
    assert_int_equal(warning_count, 1);
    assert_contains(last_warning, "restore_bytes");
    crash(client);
    assert_int_equal(isobake_describe(client, "m", NULL, NULL), ISOBAKE_UNKNOWN_MAP);
    assert_true(isobake_restarted(client));

    /* An edit of another client's map has nowhere to go, and keeps no other change back. */
    isobake_options options = {sizeof options, isobake_url(client), .timeout_ms = 60000};
    isobake_client *other = isobake_client_create(&options, NULL);
    assert_done(other, put_map(other, 1, NULL));
    isobake_client_destroy(other);
    assert_done(client, set_tile(client, "m", (isobake_tile_change){0, 0, 2}, NULL));
    assert_done(client, set_tile(client, "demo", (isobake_tile_change){1, 1, 2}, NULL));
    crash(client);
    assert_int_equal(tile_at(client, "demo", 1, 1), 2);
    assert_true(isobake_restarted(client));
    assert_contains(last_warning, "cannot restore a change");
    isobake_client_destroy(client);
}

static void a_game_whose_daemon_came_late_is_told_to_send_again(void **state) {
    (void)state;
    for (int uploads = 0; uploads < 2; uploads++) {
        isobake_options options = {sizeof options, "inproc://late", .timeout_ms = 1};
        isobake_client *client = isobake_client_create(&options, NULL);
        assert_int_equal(uploads ? put_map(client, 1, NULL) : isobake_get_stats(client, NULL, NULL),
                         ISOBAKE_TIMED_OUT);
        assert_false(isobake_restarted(client));
        struct mock_daemon mock;
        isobake_ticket ticket;
        mock_start(&mock, "inproc://late", 1);
        isobake_describe(client, "m", NULL, &ticket);
        mock_expect(&mock, "describe", false);
        wire_put_string(&mock.reply, "error", "unknown_map");
        mock_send(&mock);
        /* The next request goes out only when that reply has arrived. */
        isobake_describe(client, "m", NULL, &(isobake_ticket){0});
        mock_expect(&mock, "describe", true);
        assert_int_equal(isobake_poll(client, ticket), ISOBAKE_UNKNOWN_MAP);
        assert_int_equal(isobake_restarted(client), uploads);
        mock_stop(&mock);
        isobake_client_destroy(client);
    }
}

static void each_ignored_key_is_warned_of_once(void **state) {
    (void)state;
    struct mock_daemon mock;
    mock_start(&mock, "inproc://ignored", 1);
    isobake_options options = {sizeof options, "inproc://ignored", .warn = note_warning};
    isobake_client *client = isobake_client_create(&options, NULL);
    warning_count = 0;
    for (int i = 0; i < 3; i++) {
        isobake_ticket ticket;
        isobake_drop_map(client, "m", &ticket);
        mock_expect(&mock, "drop_map", true);
        wire_open_array(&mock.reply, "ignored");
        wire_put_string(&mock.reply, NULL, "colour");
        wire_put_string(&mock.reply, NULL, i ? "two\nlines" : "colour");
        wire_close(&mock.reply);
        mock_send(&mock);
        assert_done(client, isobake_wait(client, ticket));
        assert_int_equal(warning_count, i ? 2 : 1);
    }
    assert_string_equal(last_warning, "the daemon ignored the key 'two?lines'");
    mock_stop(&mock);
    isobake_client_destroy(client);
}

static void the_log_knows_every_operation_that_changes_something(void **state) {
    (void)state;
    for (const struct operation *operation = operations; operation->name; operation++)
        if (is_change_operation(text_of(operation->name)) != (operation->effect == OP_CHANGES))
            fail_msg("change_rules.c is wrong about %s", operation->name);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sidecar_comes_back_and_leaves_nothing_behind),
        cmocka_unit_test(a_sidecar_that_cannot_start_says_why),
        cmocka_unit_test(a_crash_changes_nothing_that_a_game_sees),
        cmocka_unit_test(a_frame_waits_for_the_restore),
        cmocka_unit_test(the_game_is_told_of_what_cannot_be_restored),
        cmocka_unit_test(a_game_whose_daemon_came_late_is_told_to_send_again),
        cmocka_unit_test(each_ignored_key_is_warned_of_once),
        cmocka_unit_test(the_log_knows_every_operation_that_changes_something),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
