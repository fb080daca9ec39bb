/* libisobake against the real daemon. */
#include "support/daemon.h"
#include "support/testing.h"

#include "client/client_state.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIDE = 40, WIDTH = 700, HEIGHT = 560, FRAME_BYTES = WIDTH * HEIGHT * 4, PATIENCE = 30000 };

static struct daemon served;
static uint8_t tiles[SIDE * SIDE];
static const isobake_map field = {sizeof field, "field", SIDE, SIDE, tiles, .biome = 1};
static const isobake_view middle = {
    sizeof middle, "field", 20, 20, .width = WIDTH, .height = HEIGHT, .wait_ms = PATIENCE};

#define assert_done(client, call)                                                                  \
    do {                                                                                           \
        if ((call) != ISOBAKE_OK)                                                                  \
            fail_msg("%s failed: %s", #call, isobake_message(client));                             \
    } while (0)

static isobake_client *connect_client(bool shared_memory) {
    isobake_options options = {sizeof options, served.url, .timeout_ms = PATIENCE,
                               .shared_memory = shared_memory};
    isobake_client *client = isobake_client_create(&options, NULL);
    assert_non_null(client);
    return client;
}

static void sow(isobake_client *client, uint64_t seed) {
    struct random random = {seed};
    for (size_t i = 0; i < sizeof tiles; i++)
        tiles[i] = (uint8_t)random_int(&random, 1, 16);
    assert_done(client, isobake_put_map(client, &field, NULL, NULL));
}

static int start(void **state) {
    (void)state;
    daemon_start(&served, ARGUMENTS("--maps", scratch_folder()));
    return 0;
}

static int stop(void **state) {
    (void)state;
    daemon_stop(&served);
    return 0;
}

static uint8_t *stitch(const isobake_frame *frame) {
    uint8_t *screen = calloc(1, FRAME_BYTES);
    for (const isobake_blit *blit = frame->blits; blit; blit = blit->next) {
        int left = blit->target.x, top = blit->target.y;
        int from = left > 0 ? left : 0, to = left + 512 < WIDTH ? left + 512 : WIDTH;
        for (int y = top > 0 ? top : 0; y < top + 512 && y < HEIGHT; y++)
            memcpy(screen + (y * WIDTH + from) * 4,
                   (const uint8_t *)blit->picture->pixels + ((y - top) * 512 + from - left) * 4,
                   (size_t)(to - from) * 4);
    }
    return screen;
}

static void assert_renders_as(isobake_client *client, isobake_view view, bool fresh,
                              const isobake_frame *frame) {
    const isobake_picture *picture;
    view.fresh = fresh;
    assert_done(client, isobake_render(client, &view, &picture, NULL));
    assert_int_equal(picture->pixels_size, FRAME_BYTES);
    uint8_t *screen = stitch(frame);
    bool is_equal = memcmp(screen, picture->pixels, FRAME_BYTES) == 0;
    free(screen);
    assert_true(is_equal && frame->complete && frame->blits);
}

static void a_render_equals_the_stitched_chunks_inline_and_shared(void **state) {
    (void)state;
    struct random random = {1};
    for (int shared = 0; shared < 2; shared++) {
        isobake_client *client = connect_client(shared);
        sow(client, 1);
        for (int i = 0; i < 8; i++) {
            isobake_view view = middle;
            const isobake_frame *frame;
            view.x = random_double(&random, 0, SIDE);
            view.y = random_double(&random, 0, SIDE);
            assert_done(client, isobake_get_frame(client, &view, &frame, NULL));
            assert_renders_as(client, view, false, frame);
        }
        assert_int_equal(client->traffic.bytes_received < FRAME_BYTES, shared);
        isobake_client_destroy(client);
    }
}

static void a_shared_picture_outlasts_later_frames_and_the_daemon(void **state) {
    (void)state;
    isobake_client *client = connect_client(true);
    const isobake_picture *picture;
    sow(client, 2);
    assert_done(client, isobake_render(client, &middle, &picture, NULL));
    uint8_t *copy = memcpy(malloc(FRAME_BYTES), picture->pixels, FRAME_BYTES);
    for (uint64_t seed = 3; seed < 9; seed++) {
        if (seed == 6) {
            daemon_signal(&served, SIGKILL);
            daemon_start(&served, ARGUMENTS("--listen", client->url));
        }
        sow(client, seed);
        assert_done(client, isobake_get_frame(client, &middle, NULL, NULL));
        assert_true(memcmp(copy, picture->pixels, FRAME_BYTES) == 0);
    }
    assert_true(client->traffic.bytes_received < FRAME_BYTES);
    free(copy);
    isobake_client_destroy(client);
}

/* Runs a game's loop until a reply that was asked for within it has come. */
static const isobake_frame *update_until(isobake_client *client, const isobake_view *view,
                                         isobake_status wanted) {
    const isobake_frame *frame;
    for (int tick = 0, replies = 0; tick < PATIENCE; tick++) {
        replies += isobake_update(client, view, &frame) == wanted;
        if (replies == 2)
            return frame;
        usleep(1000);
    }
    fail_msg("no %s came: %s", isobake_status_name(wanted), isobake_message(client));
    abort();
}

static void an_update_places_chunks_where_the_daemon_does(void **state) {
    (void)state;
    isobake_client *game = connect_client(true), *exact = connect_client(true);
    struct random random = {3};
    FILE *file = fopen(scratch_path("odd.tmx"), "w");
    fputs("<map orientation='isometric' width='2' height='2' tilewidth='90' tileheight='50'>"
          "<group name='walls'/></map>",
          file);
    fclose(file);
    isobake_map_info info = {.size = sizeof info};
    isobake_map_file odd = {sizeof odd, "odd", "odd.tmx", (const char *[]){"roofs", NULL},
                            .if_revision = ISOBAKE_ZERO};
    assert_int_not_equal(isobake_load_map(game, &odd, NULL, NULL), ISOBAKE_OK);
    assert_non_null(strstr(isobake_message(game), "roofs"));
    odd.sorted = (const char *[]){"walls", NULL};
    assert_done(game, isobake_load_map(game, &odd, NULL, NULL));
    assert_int_equal(isobake_load_map(game, &odd, NULL, NULL), ISOBAKE_CONFLICT);
    assert_done(game, isobake_describe(game, "odd", &info, NULL));
    assert_int_equal(info.grid.tile_w, 90);
    assert_done(game,
                isobake_get_frame(game, &(isobake_view){sizeof middle, .map = "odd"}, NULL, NULL));
    assert_int_equal(game->builder.shown.grid.tile_h, 50);

    sow(game, 4);
    isobake_camera camera = isobake_camera_make((isobake_grid){0}, 701, 433);
    for (int i = 0; i < 12; i++) {
        isobake_view view = middle;
        const isobake_frame *expected;
        isobake_camera_zoom_at(&camera, (isobake_point){0, 0}, random_double(&random, 0.1, 3));
        isobake_camera_center_on_tile(&camera, (isobake_tile){random_int(&random, 5, 35), 20});
        isobake_view_follow(&view, &camera);
        const isobake_blit *found = update_until(game, &view, ISOBAKE_OK)->blits;
        assert_done(exact, isobake_get_frame(exact, &view, &expected, NULL));
        assert_non_null(expected->blits);
        for (const isobake_blit *blit = expected->blits; blit; blit = blit->next) {
            assert_non_null(found);
            assert_memory_equal(&found->target, &blit->target, sizeof blit->target);
            assert_int_equal(found->picture->stamp, blit->picture->stamp);
            found = found->next;
        }
        assert_null(found);
    }
    isobake_client_destroy(game);
    isobake_client_destroy(exact);
}

static void a_game_carries_on_through_restarts(void **state) {
    (void)state;
    for (int shared = 0; shared < 2; shared++) {
        isobake_client *client = connect_client(shared);
        sow(client, 10);
        const isobake_frame *frame = update_until(client, &middle, ISOBAKE_OK);
        assert_false(isobake_restarted(client));

        /* The same map at first, and then others with its name and its revision. */
        for (uint64_t seed = 10; seed < 13; seed++) {
            uint64_t epoch = isobake_epoch(client), first_stamp = frame->blits->picture->stamp;
            size_t blit_count = frame->blit_count, held = client->builder.cache.count;
            daemon_signal(&served, SIGKILL);
            for (int tick = 0; tick < 50; tick++) {
                isobake_update(client, &middle, &frame);
                assert_int_equal(frame->blit_count, blit_count);
            }
            daemon_start(&served, ARGUMENTS("--listen", client->url));
            update_until(client, &middle, ISOBAKE_UNKNOWN_MAP);
            assert_true(isobake_restarted(client));
            assert_false(isobake_restarted(client));
            assert_int_not_equal(isobake_epoch(client), epoch);

            sow(client, seed);
            frame = update_until(client, &middle, ISOBAKE_OK);
            assert_renders_as(client, middle, true, frame);
            assert_int_equal(frame->blits->picture->stamp == first_stamp, seed == 10);
            assert_int_equal(client->builder.cache.count == held, seed == 10);
        }
        isobake_client_destroy(client);
    }
}

static uint64_t first_stamp(isobake_client *client) {
    const isobake_frame *frame;
    isobake_view view = middle;
    view.width = view.height = 1;
    view.x = view.y = 20.5;
    assert_done(client, isobake_get_frame(client, &view, &frame, NULL));
    return frame->blits->picture->stamp;
}

static void a_request_that_is_sent_twice_does_no_harm(void **state) {
    (void)state;
    isobake_client *client = connect_client(false);
    isobake_tile_change change = {20, 20, 17};
    isobake_edit edit = {sizeof edit, "field", .changes = &change, .change_count = 1};
    int64_t revision;
    sow(client, 20);
    uint64_t sown = first_stamp(client);
    sow(client, 20);
    assert_int_equal(first_stamp(client), sown);

    assert_done(client, isobake_set_tiles(client, &edit, &revision, NULL));
    uint64_t edited = first_stamp(client);
    assert_int_not_equal(edited, sown);
    assert_done(client, isobake_set_tiles(client, &edit, &revision, NULL));
    assert_int_equal(first_stamp(client), edited);

    change.tile = tiles[20 * SIDE + 20];
    edit.if_revision = revision + 1;
    assert_int_equal(isobake_set_tiles(client, &edit, NULL, NULL), ISOBAKE_CONFLICT);
    assert_int_equal(first_stamp(client), edited);
    edit.if_revision = revision;
    assert_done(client, isobake_set_tiles(client, &edit, NULL, NULL));
    isobake_status again = isobake_set_tiles(client, &edit, NULL, NULL);
    assert_true(again == ISOBAKE_OK || again == ISOBAKE_CONFLICT);
    assert_int_equal(first_stamp(client), sown);

    for (int i = 0; i < 2; i++)
        assert_done(client, isobake_drop_map(client, "field", NULL));
    isobake_client_destroy(client);
}

static void a_request_cut_off_by_a_crash_reaches_the_next_daemon(void **state) {
    (void)state;
    isobake_client *client = connect_client(false);
    isobake_ticket ticket;
    sow(client, 30);
    uint64_t stamp = first_stamp(client);
    kill(served.pid, SIGSTOP);
    assert_int_equal(isobake_put_map(client, &field, NULL, &ticket), ISOBAKE_PENDING);
    daemon_signal(&served, SIGKILL);
    daemon_start(&served, ARGUMENTS("--listen", client->url));
    assert_done(client, isobake_wait(client, ticket));
    assert_int_equal(first_stamp(client), stamp);
    assert_true(isobake_restarted(client));
    isobake_client_destroy(client);
}

static void a_late_reply_is_not_taken_for_the_next(void **state) {
    (void)state;
    isobake_client *client = connect_client(false);
    isobake_stats stats = {.size = sizeof stats};
    sow(client, 40);
    kill(served.pid, SIGSTOP);
    waitpid(served.pid, NULL, WUNTRACED);
    client->timeout_ms = 10;
    isobake_status status = isobake_render(client, &middle, NULL, NULL);
    kill(served.pid, SIGCONT);
    assert_int_equal(status, ISOBAKE_TIMED_OUT);
    assert_contains(isobake_message(client), "did not answer");
    client->timeout_ms = PATIENCE;
    assert_done(client, isobake_get_stats(client, &stats, NULL));
    assert_int_equal(stats.clients, 1);
    isobake_client_destroy(client);
}

static int open_descriptors(void) {
    int count = 0;
    for (int descriptor = 0; descriptor < 1024; descriptor++)
        count += fcntl(descriptor, F_GETFD) >= 0;
    return count;
}

/* nng closes them on a thread of its own. */
static void assert_descriptors_return_to(int count) {
    for (int tick = 0; tick < PATIENCE && open_descriptors() > count; tick++)
        usleep(1000);
    assert_true(open_descriptors() <= count);
}

static void a_client_can_be_destroyed_while_a_reply_arrives(void **state) {
    (void)state;
    struct random random = {50};
    isobake_client *anchor = connect_client(false);
    sow(anchor, 50);
    int before = open_descriptors();
    for (int i = 0; i < 40; i++) {
        isobake_client *client = connect_client(false);
        isobake_ticket ticket;
        assert_done(client, isobake_get_stats(client, NULL, NULL));
        assert_int_equal(isobake_get_frame(client, &middle, NULL, &ticket), ISOBAKE_PENDING);
        usleep((useconds_t)random_int(&random, 0, 3000));
        isobake_client_destroy(client);
    }
    assert_descriptors_return_to(before);
    isobake_client_destroy(anchor);
}

static void a_client_can_be_destroyed_while_it_connects(void **state) {
    (void)state;
    struct random random = {51};
    isobake_client *anchor = connect_client(false);
    assert_done(anchor, isobake_get_stats(anchor, NULL, NULL));
    isobake_options options = {sizeof options, .url = anchor->url};
    int before = open_descriptors();
    for (int i = 0; i < 150; i++) {
        isobake_client *client = isobake_client_create(&options, NULL);
        usleep((useconds_t)random_int(&random, 0, 200));
        isobake_client_destroy(client);
    }
    assert_descriptors_return_to(before);
    isobake_client_destroy(anchor);
}

#define with_daemon(test) cmocka_unit_test_setup_teardown(test, start, stop)

int main(void) {
    const struct CMUnitTest tests[] = {
        with_daemon(a_render_equals_the_stitched_chunks_inline_and_shared),
        with_daemon(a_shared_picture_outlasts_later_frames_and_the_daemon),
        with_daemon(an_update_places_chunks_where_the_daemon_does),
        with_daemon(a_game_carries_on_through_restarts),
        with_daemon(a_request_that_is_sent_twice_does_no_harm),
        with_daemon(a_request_cut_off_by_a_crash_reaches_the_next_daemon),
        with_daemon(a_late_reply_is_not_taken_for_the_next),
        with_daemon(a_client_can_be_destroyed_while_a_reply_arrives),
        with_daemon(a_client_can_be_destroyed_while_it_connects),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
