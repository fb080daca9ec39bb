/* Rude clients on every transport of a real daemon, while a polite one keeps checking its frames.
 */
#include "base/array.h"
#include "daemon/net/listener.h"
#include "support/daemon.h"
#include "support/raw_client.h"
#include "support/stitch.h"
#include "support/waiting.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>

#define VIEW "'map': 'demo', 'camera': {'x': 60, 'y': 45}, 'viewport': {'w': 200, 'h': 200}"

enum { SIDE = 200, TRANSPORTS = 3 };

/* ThreadSanitizer takes long over every byte that is read. */
#ifdef __SANITIZE_THREAD__
#define SHARE_OF(count) ((count) / 5)
#else
#define SHARE_OF(count) (count)
#endif

static struct daemon server;
static char urls[TRANSPORTS][128]; /* by scheme */
static struct peer polite;
static struct image truth;
static int descriptors;

/* {"op": "hello"}, and {"op": "frame", ...} of the same view */
static const char hello[] = "\x81\xa2op\xa5hello";
static struct wire_writer frame;

static void assert_right_frame(struct peer *peer) {
    struct hoard hoard = {0};
    const wire_value *reply = peer_call(peer, "{'op': 'frame', " VIEW ", 'wait_ms': 30000}");
    hoard_take(&hoard, reply);
    struct image picture = hoard_stitch(&hoard, reply, SIDE, SIDE);
    assert_memory_equal(picture.pixels, truth.pixels, sizeof *truth.pixels * SIDE * SIDE);
    image_finish(&picture);
    hoard_finish(&hoard);
}

static void assert_all_is_well(const char *url) {
    struct peer newcomer;
    peer_connect(&newcomer, url);
    assert_right_frame(&newcomer);
    peer_finish(&newcomer);
    assert_right_frame(&polite);
}

static void assert_nothing_is_left(void) {
    assert_eventually(peer_stat(&polite, "clients") == 1);
    assert_eventually(open_descriptors(server.pid) <= descriptors);
}

static int start(void **state) {
    (void)state;
    snprintf(urls[0], sizeof urls[0], "ipc://%s", scratch_path("socket"));
    daemon_start(&server, ARGUMENTS("--listen", urls[0], "--listen=tcp://127.0.0.1:0",
                                    "--listen=ws://127.0.0.1:0", "--workers=2"));
    assert_int_equal(sscanf(server.ready, "isobake is ready on %*s %127s %127s", urls[1], urls[2]),
                     2);
    peer_connect(&polite, urls[0]);
    truth = peer_render(&polite, "{'op': 'render', " VIEW "}");
    struct wire_writer *request = peer_begin(&polite, "{'op': 'frame', " VIEW "}");
    wire_close(request);
    frame = *request;
    *request = (struct wire_writer){0};
    assert_right_frame(&polite);
    descriptors = open_descriptors(server.pid);
    return 0;
}

static int stop(void **state) {
    (void)state;
    peer_finish(&polite);
    if (server.pid)
        daemon_stop(&server);
    image_finish(&truth);
    wire_writer_finish(&frame);
    return 0;
}

static void leave_inside_replies(const char *url, int count, struct random *random) {
    static char ignored[CHUNK_BYTES];
    for (int i = 0; i < count; i++) {
        struct raw_client client = raw_open(url);
        assert_true(raw_send(&client, 1, frame.bytes, frame.size));
        int most = CHUNK_BYTES >> random_int(random, 0, 6);
        assert_true(raw_read(&client, ignored, (size_t)random_int(random, 0, most)));
        raw_close(&client);
        if (i % 100 == 0)
            assert_right_frame(&polite);
    }
}

/* Sanitizers hold freed memory back, and find leaks by themselves when the daemon exits. */
static bool has_memory_returned(size_t before) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    (void)before;
    return true;
#else
    return resident_bytes(server.pid) < before + (size_t)32 * CHUNK_BYTES;
#endif
}

static void a_thousand_leave_inside_a_large_reply(void **state) {
    (void)state;
    struct random random = {1};
    for (int i = 0; i < TRANSPORTS; i++) {
        leave_inside_replies(urls[i], SHARE_OF(100), &random);
        size_t before = resident_bytes(server.pid);
        leave_inside_replies(urls[i], SHARE_OF(900), &random);
        assert_all_is_well(urls[i]);
        assert_nothing_is_left();
        if (!build_uses_nng((enum scheme)i))
            assert_eventually(has_memory_returned(before));
    }
    /* A build that asks for libnng gets its leak too, which docs/listeners.md explains. */
    if (build_uses_nng(SCHEME_IPC) || build_uses_nng(SCHEME_TCP))
        skip();
}

static struct raw_client stall_in_handshake(const char *url, struct random *random) {
    struct raw_client client = raw_connect(url);
    const char *greeting;
    int size = (int)raw_greeting(client.scheme, &greeting);
    raw_write(&client, greeting, (size_t)random_int(random, 0, size - 1));
    return client;
}

static void handshakes_stall_and_close(void **state) {
    (void)state;
    struct random random = {2};
    struct raw_client stalled[50];
    for (int i = 0; i < TRANSPORTS; i++) {
        for (size_t j = 0; j < COUNT_OF(stalled); j++)
            stalled[j] = stall_in_handshake(urls[i], &random);
        assert_all_is_well(urls[i]);
        for (size_t j = 0; j < COUNT_OF(stalled); j++)
            raw_close(&stalled[j]);
        assert_all_is_well(urls[i]);
        assert_nothing_is_left();
    }
}

static void large_requests_are_abandoned(void **state) {
    (void)state;
    static const char part[4 * CHUNK_BYTES];
    size_t before = resident_bytes(server.pid);
    for (int i = 0; i < TRANSPORTS; i++) {
        for (int j = 0; j < SHARE_OF(20); j++) {
            struct raw_client client = raw_open(urls[i]);
            assert_true(raw_declare(&client, 1, PROTOCOL_MAX_REQUEST_BYTES));
            assert_true(raw_write(&client, part, sizeof part));
            raw_close(&client);
        }
        assert_all_is_well(urls[i]);
        assert_nothing_is_left();
    }
    assert_eventually(has_memory_returned(before));
}

static void one_floods_and_one_never_reads(void **state) {
    (void)state;
    for (int i = 0; i < TRANSPORTS; i++) {
        struct raw_client deaf = raw_open(urls[i]), flooder = raw_open(urls[i]);
        int64_t frames = peer_stat(&polite, "frames");
        assert_true(raw_flood(&deaf, frame.bytes, frame.size, 2000) > NET_MAX_IN_FLIGHT);
        for (int round = 0; round < 3; round++) {
            raw_flood(&flooder, hello, strlen(hello), SHARE_OF(5000));
            assert_all_is_well(urls[i]);
        }
        assert_true(peer_stat(&polite, "frames") - frames < 50);
        raw_close(&deaf);
        raw_close(&flooder);
        assert_nothing_is_left();
    }
}

static void descriptors_run_out(void **state) {
    (void)state;
    struct rlimit usual, few;
    assert_int_equal(prlimit(server.pid, RLIMIT_NOFILE, NULL, &usual), 0);
    few = (struct rlimit){(rlim_t)descriptors + 10, usual.rlim_max};
    assert_int_equal(prlimit(server.pid, RLIMIT_NOFILE, &few, NULL), 0);
    for (int i = 0; i < TRANSPORTS; i++) {
        struct raw_client crowd[30];
        for (size_t j = 0; j < COUNT_OF(crowd); j++)
            crowd[j] = raw_connect(urls[i]);
        assert_eventually(open_descriptors(server.pid) >= (int)few.rlim_cur);
        assert_right_frame(&polite);
        /* Each that leaves lets one in that was waiting. */
        for (size_t j = 0; j < COUNT_OF(crowd); j++) {
            raw_greet(&crowd[j]);
            assert_true(raw_send(&crowd[j], 1, hello, strlen(hello)));
            free(raw_receive(&crowd[j]).body);
            raw_close(&crowd[j]);
        }
        assert_nothing_is_left();
    }
}

/* The deadline is far beyond a prompt exit, and short of the listeners' own timeouts. */
static void none_of_them_delays_the_exit(void **state) {
    (void)state;
    struct random random = {3};
    struct raw_client clients[TRANSPORTS][3];
    for (int i = 0; i < TRANSPORTS; i++) {
        clients[i][0] = stall_in_handshake(urls[i], &random);
        clients[i][1] = raw_open(urls[i]);
        raw_declare(&clients[i][1], 1, CHUNK_BYTES);
        clients[i][2] = raw_open(urls[i]);
        raw_flood(&clients[i][2], frame.bytes, frame.size, 100);
    }
    assert_right_frame(&polite);
    uint64_t started = uv_hrtime();
    daemon_stop(&server);
    assert_true(uv_hrtime() - started < UINT64_C(8000000000));
    for (int i = 0; i < TRANSPORTS; i++)
        for (int j = 0; j < 3; j++)
            raw_await_close(&clients[i][j]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_thousand_leave_inside_a_large_reply, start, stop),
        cmocka_unit_test_setup_teardown(handshakes_stall_and_close, start, stop),
        cmocka_unit_test_setup_teardown(large_requests_are_abandoned, start, stop),
        cmocka_unit_test_setup_teardown(one_floods_and_one_never_reads, start, stop),
        cmocka_unit_test_setup_teardown(descriptors_run_out, start, stop),
        cmocka_unit_test_setup_teardown(none_of_them_delays_the_exit, start, stop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
