/* Tickets, errors, reconnection and shared memory, against a daemon that the test plays itself. */
#include "support/mock_daemon.h"
#include "support/testing.h"

#include "client/default_url.h"

#include <isobake/client.h>

#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define URL "inproc://requests"

static struct mock_daemon mock;
static isobake_client *client;
static const isobake_view view = {sizeof view, "m", .width = 2, .height = 1};

static int start(void **state) {
    (void)state;
    mock_start(&mock, URL, 1);
    isobake_options options = {sizeof options, URL, "sesame", .timeout_ms = 30000,
                               .shared_memory = true};
    client = isobake_client_create(&options, NULL);
    return !client;
}

static int stop(void **state) {
    (void)state;
    mock_stop(&mock);
    isobake_client_destroy(client);
    return 0;
}

static isobake_ticket start_edit(int32_t x, int64_t *revision) {
    isobake_tile_change change = {x, 0, 1};
    isobake_edit edit = {sizeof edit, "m", .changes = &change, .change_count = 1};
    isobake_ticket ticket;
    assert_int_equal(isobake_set_tiles(client, &edit, revision, &ticket), ISOBAKE_PENDING);
    return ticket;
}

static void answer_edit(int32_t x) {
    const wire_value *request = mock_expect(&mock, "set_tiles", true);
    assert_int_equal(wire_find(request, "tiles")->via.array.ptr[0].via.array.ptr[0].via.i64, x);
    assert_memory_equal(wire_find(request, "token")->via.str.ptr, "sesame", 6);
    wire_put_int(&mock.reply, "revision", 100 + x);
    mock_send(&mock);
}

static void calls_go_out_in_order_without_being_polled(void **state) {
    (void)state;
    int64_t revisions[3] = {0};
    isobake_ticket tickets[3];
    for (int i = 0; i < 3; i++)
        tickets[i] = start_edit(i, &revisions[i]);
    isobake_forget(client, tickets[1]);
    assert_int_equal(isobake_poll(client, tickets[0]), ISOBAKE_PENDING);
    for (int i = 0; i < 3; i++)
        answer_edit(i);
    assert_int_equal(isobake_wait(client, tickets[2]), ISOBAKE_OK);
    assert_int_equal(isobake_poll(client, tickets[0]), ISOBAKE_OK);
    assert_int_equal(isobake_poll(client, tickets[0]), ISOBAKE_BAD_REQUEST);
    start_edit(3, NULL);
    assert_memory_equal(revisions, ((int64_t[]){100, 0, 102}), sizeof revisions);
}

static void a_frame_goes_past_a_slow_call(void **state) {
    (void)state;
    isobake_ticket ticket;
    start_edit(0, NULL);
    mock_expect(&mock, "set_tiles", true);
    assert_int_equal(isobake_get_frame(client, &view, NULL, &ticket), ISOBAKE_PENDING);
    mock_expect(&mock, "frame", false);
    wire_put_string(&mock.reply, "error", "unknown_map");
    wire_put_string(&mock.reply, "message", "there is no map m");
    mock_send(&mock);
    assert_int_equal(isobake_wait(client, ticket), ISOBAKE_UNKNOWN_MAP);
    assert_string_equal(isobake_message(client), "there is no map m");
}

static void an_unanswered_request_goes_to_the_next_daemon(void **state) {
    (void)state;
    isobake_ticket answered = start_edit(0, NULL), late = start_edit(1, NULL);
    isobake_ticket unanswered = start_edit(2, NULL);
    answer_edit(0);
    answer_edit(1);
    assert_int_equal(isobake_wait(client, answered), ISOBAKE_OK);
    assert_false(isobake_restarted(client));
    mock_expect(&mock, "set_tiles", true);
    mock_stop(&mock);

    mock_start(&mock, URL, 2);
    answer_edit(2);
    assert_int_equal(isobake_wait(client, unanswered), ISOBAKE_OK);
    assert_true(isobake_restarted(client));
    assert_int_equal(isobake_wait(client, late), ISOBAKE_OK);
    assert_false(isobake_restarted(client));
    assert_int_equal(isobake_epoch(client), 2);
}

static void without_a_daemon_nothing_waits_unless_asked_to(void **state) {
    (void)state;
    isobake_error error;
    isobake_options options = {sizeof options, "inproc://nobody", .timeout_ms = 600000};
    isobake_client *lonely = isobake_client_create(&options, &error);
    isobake_ticket ticket;
    const isobake_frame *frame;
    for (int i = 0; i < 100; i++) {
        assert_int_equal(isobake_update(lonely, &view, &frame), ISOBAKE_PENDING);
        assert_null(frame->blits);
    }
    isobake_status status;
    while ((status = isobake_drop_map(lonely, "m", &ticket)) == ISOBAKE_PENDING)
        isobake_forget(lonely, ticket);
    assert_int_equal(status, ISOBAKE_BUSY);
    assert_false(isobake_connected(lonely));
    isobake_client_destroy(lonely);

    options.timeout_ms = 5;
    lonely = isobake_client_create(&options, &error);
    for (int i = 0; i < 3; i++)
        assert_int_equal(isobake_drop_map(lonely, "m", NULL), ISOBAKE_TIMED_OUT);
    assert_contains(isobake_message(lonely), "no daemon listens at inproc://nobody");
    isobake_client_destroy(lonely);

    options.timeout_ms = 30000;
    options.must_connect = true;
    assert_null(isobake_client_create(&options, &error));
    assert_contains(error.message, "no daemon listens");
    options.url = "carrier-pigeon";
    assert_null(isobake_client_create(&options, &error));
    assert_int_equal(error.status, ISOBAKE_BAD_REQUEST);
}

static void bad_arguments_are_refused_before_anything_is_sent(void **state) {
    (void)state;
    uint8_t *tiles = calloc(80, 1 << 20);
    isobake_map map = {sizeof map, "m", 80, 1 << 20, tiles, .biome = 1};
    assert_int_equal(isobake_put_map(client, &map, NULL, NULL), ISOBAKE_TOO_LARGE);
    map.width = INT32_MAX;
    assert_int_equal(isobake_put_map(client, &map, NULL, NULL), ISOBAKE_TOO_LARGE);
    free(tiles);
    map = (isobake_map){sizeof map, "m", .width = 2, .height = 2};
    assert_int_equal(isobake_put_map(client, &map, NULL, NULL), ISOBAKE_BAD_REQUEST);
    assert_int_equal(isobake_render(client, &(isobake_view){0}, NULL, NULL), ISOBAKE_BAD_REQUEST);
    assert_contains(isobake_message(client), "view.size");
    assert_int_equal(isobake_call(client, (isobake_bytes){"\x90", 1}, NULL, NULL),
                     ISOBAKE_BAD_REQUEST);
    start_edit(7, NULL);
    answer_edit(7);
}

static void a_struct_of_another_release_is_filled_as_far_as_it_goes(void **state) {
    (void)state;
    isobake_stats older = {offsetof(isobake_stats, misses), .misses = -1};
    isobake_ticket ticket;
    isobake_get_stats(client, &older, &ticket);
    mock_expect(&mock, "stats", true);
    static const char *const keys[] = {"bakes",     "hits",        "misses",
                                       "evictions", "cache_bytes", "clients"};
    for (int i = 0; i < 6; i++)
        wire_put_int(&mock.reply, keys[i], i + 1);
    mock_send(&mock);
    assert_int_equal(isobake_wait(client, ticket), ISOBAKE_OK);
    assert_int_equal(older.hits, 2);
    assert_int_equal(older.misses, -1);
}

static void a_raw_call_gets_the_token_and_any_reply(void **state) {
    (void)state;
    isobake_bytes request = {"\x81\xa2op\xa1x", 6}, reply = {0};
    isobake_ticket ticket;
    isobake_call(client, request, &reply, &ticket);
    assert_non_null(wire_find(mock_expect(&mock, "x", false), "token"));
    wire_put_string(&mock.reply, "error", "pending");
    mock_send(&mock);
    assert_int_equal(isobake_wait(client, ticket), ISOBAKE_FAILED);
    assert_int_equal(reply.size, mock.reply.size);
    assert_memory_equal(reply.data, mock.reply.bytes, reply.size);

    isobake_call(client, request, &reply, &ticket);
    mock_expect(&mock, "x", true);
    mock_send_bytes(&mock, "\xdf\xff\xff\xff\xff", 5);
    assert_int_equal(isobake_wait(client, ticket), ISOBAKE_BAD_REPLY);
}

static int make_memory(uint64_t id, bool sealed) {
    int memory = memfd_create("mock", MFD_ALLOW_SEALING);
    assert_int_equal(write(memory, &id, 8), 8);
    assert_int_equal(write(memory, "sharedpx", 8), 8);
    assert_int_equal(fcntl(memory, F_ADD_SEALS, sealed ? F_SEAL_SHRINK : 0), 0);
    return memory;
}

/* Answers a render that offers shared memory, and says how many buffers it held. */
static uint32_t answer_in_memory(const char *path, int64_t size, int64_t id, int64_t offset) {
    const wire_value *hold =
        wire_find(wire_find(mock_expect(&mock, "render", true), "shm"), "hold");
    assert_non_null(hold);
    wire_put_int(&mock.reply, "w", 2);
    wire_put_int(&mock.reply, "h", 1);
    wire_put_int(&mock.reply, "shm_offset", offset);
    wire_put_int(&mock.reply, "shm_size", 8);
    wire_open_map(&mock.reply, "shm");
    wire_put_string(&mock.reply, "path", path);
    wire_put_int(&mock.reply, "size", size);
    wire_put_int(&mock.reply, "id", id);
    wire_close(&mock.reply);
    mock_send(&mock);
    return hold->via.array.size;
}

static void answer_inline(void) {
    assert_null(wire_find(mock_expect(&mock, "render", true), "shm"));
    wire_put_int(&mock.reply, "w", 2);
    wire_put_int(&mock.reply, "h", 1);
    wire_put_bin(&mock.reply, "pixels", "inlinepx", 8);
    mock_send(&mock);
}

static void a_finished_frame_is_held_until_the_next_replaces_it(void **state) {
    (void)state;
    const isobake_picture *picture;
    isobake_ticket ticket, second;
    int memory[2] = {make_memory(5, true), make_memory(6, true)};
    char paths[2][32];
    for (int i = 0; i < 2; i++)
        snprintf(paths[i], sizeof paths[i], "/proc/%d/fd/%d", getpid(), memory[i]);

    isobake_render(client, &view, &picture, &ticket);
    assert_int_equal(answer_in_memory(paths[0], 16, 5, 8), 0);
    assert_int_equal(isobake_wait(client, ticket), ISOBAKE_OK);
    close(memory[0]);

    /* Another connection's memory, in a reply that points beyond it. */
    isobake_render(client, &view, &picture, &ticket);
    isobake_render(client, &view, &picture, &second);
    assert_int_equal(answer_in_memory(paths[1], 16, 6, 9), 1);
    answer_inline();
    assert_int_equal(isobake_wait(client, ticket), ISOBAKE_BAD_REPLY);
    assert_memory_equal(picture->pixels, "sharedpx", 8);
    assert_int_equal(isobake_wait(client, second), ISOBAKE_OK);
    assert_memory_equal(picture->pixels, "inlinepx", 8);
    close(memory[1]);
}

static void *answer_twice_inline(void *unused) {
    answer_inline();
    answer_inline();
    return unused;
}

static void memory_that_cannot_be_trusted_is_given_up(void **state) {
    (void)state;
    static const struct {
        bool sealed;
        int64_t id, size;
        const char *detour;
    } cases[] = {
        {false, 5, 16, ""},      {true, 4, 16, ""},      {true, 5, 99999, ""},
        {true, 5, 16, "../fd/"}, {true, 5, 16, "99999"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const isobake_picture *picture;
        isobake_ticket ticket;
        pthread_t thread;
        char path[64];
        int memory = make_memory(5, cases[i].sealed);
        snprintf(path, sizeof path, "/proc/%d/fd/%s%d", getpid(), cases[i].detour, memory);
        isobake_render(client, &view, &picture, &ticket);
        answer_in_memory(path, cases[i].size, cases[i].id, 8);
        assert_int_equal(pthread_create(&thread, NULL, answer_twice_inline, NULL), 0);
        assert_int_equal(isobake_wait(client, ticket), ISOBAKE_OK);
        assert_memory_equal(picture->pixels, "inlinepx", 8);
        assert_int_equal(isobake_render(client, &view, &picture, NULL), ISOBAKE_OK);
        pthread_join(thread, NULL);
        close(memory);
        stop(NULL);
        start(NULL);
    }
}

static void the_default_socket_lies_in_a_private_folder(void **state) {
    (void)state;
    char url[URL_MAX_BYTES], folder[128];
    struct fault fault;
    const char *shared = scratch_folder();
    assert_ok(default_url_under("/run/user/7", shared, url, sizeof url, &fault), fault);
    assert_string_equal(url, "ipc:///run/user/7/isobake.sock");
    snprintf(folder, sizeof folder, "%s/isobake-%u", shared, geteuid());
    for (int i = 0; i < 2; i++)
        assert_ok(default_url_under(i ? "" : NULL, shared, url, sizeof url, &fault), fault);
    assert_contains(url, folder);
    assert_int_equal(chmod(folder, 0755), 0);
    assert_false(default_url_under(NULL, shared, url, sizeof url, &fault));
    assert_int_equal(rmdir(folder), 0);
    assert_int_equal(symlink(shared, folder), 0);
    assert_false(default_url_under(NULL, shared, url, sizeof url, &fault));
}

#define with_mock(test) cmocka_unit_test_setup_teardown(test, start, stop)

int main(void) {
    const struct CMUnitTest tests[] = {
        with_mock(calls_go_out_in_order_without_being_polled),
        with_mock(a_frame_goes_past_a_slow_call),
        with_mock(an_unanswered_request_goes_to_the_next_daemon),
        with_mock(bad_arguments_are_refused_before_anything_is_sent),
        with_mock(a_struct_of_another_release_is_filled_as_far_as_it_goes),
        with_mock(a_raw_call_gets_the_token_and_any_reply),
        with_mock(a_finished_frame_is_held_until_the_next_replaces_it),
        with_mock(memory_that_cannot_be_trusted_is_given_up),
        cmocka_unit_test(without_a_daemon_nothing_waits_unless_asked_to),
        cmocka_unit_test(the_default_socket_lies_in_a_private_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
