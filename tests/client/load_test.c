/* `isobake load` against the real daemon, directly and through a relay that misbehaves. */
#include "support/daemon.h"
#include "support/testing.h"

#include "cli/output_file.h"
#include "wire/reader.h"

#include <nng/nng.h>
#include <nng/protocol/reqrep0/rep.h>
#include <nng/protocol/reqrep0/req.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum mischief { SPOIL_PIXELS, REPEAT_FIRST_FRAME, STALL_ONCE, FAIL_OVER };

enum { STALL_MS = 300 };

static struct daemon served, standby;
static struct outcome outcome;

static struct relay {
    enum mischief mischief;
    nng_socket front, back, spare_back;
    char url[64];
    pthread_t thread;
    int frames;
    nng_msg *first_frame;
    struct wire_parser parser;
} relay;

#define LOAD(url, ...)                                                                             \
    program_run(&outcome, ARGUMENTS(ISOBAKE_PROGRAM, "load", "--connect", url, "--json",           \
                                    "--timeout=60", "--wait-ms=60000", __VA_ARGS__))

static double on_screen(const char *key) {
    char quoted[64];
    snprintf(quoted, sizeof quoted, "\"%s\":", key);
    assert_contains(outcome.out, quoted);
    return strtod(strstr(outcome.out, quoted) + strlen(quoted), NULL);
}

static void assert_passed(void) {
    if (outcome.status != 0)
        fail_msg("%s%s", outcome.out, outcome.err);
}

static const wire_value *parse(nng_msg *message) {
    struct fault fault;
    return wire_parse(&relay.parser, nng_msg_body(message), nng_msg_len(message), &fault);
}

static void spoil(const wire_value *holder) {
    const wire_value *pixels = wire_find(holder, "pixels");
    if (pixels)
        ((char *)pixels->via.bin.ptr)[pixels->via.bin.size / 2] ^= 1;
}

/* What a daemon does whose stamps miss an edit: the old chunks, under the new revision. */
static nng_msg *with_first_chunks(nng_msg *reply) {
    nng_msg *stale;
    msgpack_sbuffer buffer = {0};
    if (!relay.first_frame)
        nng_msg_dup(&relay.first_frame, reply);
    wire_value revision = *wire_find(parse(reply), "revision");
    const wire_value *first = parse(relay.first_frame);
    *(wire_value *)wire_find(first, "revision") = revision;
    msgpack_pack_object(&(msgpack_packer){&buffer, msgpack_sbuffer_write}, *first);
    nng_msg_alloc(&stale, 0);
    nng_msg_append(stale, buffer.data, buffer.size);
    msgpack_sbuffer_destroy(&buffer);
    nng_msg_free(reply);
    return stale;
}

static nng_msg *meddle(nng_msg *reply) {
    const wire_value *body = parse(reply), *chunks = wire_find(body, "chunks");
    if (relay.mischief == SPOIL_PIXELS) {
        spoil(body);
        for (uint32_t i = 0; chunks && i < chunks->via.array.size; i++)
            spoil(&chunks->via.array.ptr[i]);
    } else if (relay.mischief == STALL_ONCE && relay.frames == 1) {
        usleep(STALL_MS * 1000);
    }
    return relay.mischief == REPEAT_FIRST_FRAME ? with_first_chunks(reply) : reply;
}

static void *pass_on(void *unused) {
    nng_msg *message;
    while (nng_recvmsg(relay.front, &message, 0) == 0) {
        const wire_value *request = parse(message);
        bool is_frame = wire_find(request, "camera") && !wire_find(request, "fresh");
        relay.frames += is_frame;
        if (relay.mischief == FAIL_OVER && relay.frames == 2 && is_frame) {
            relay.back = relay.spare_back;
            nng_pipe_close(nng_msg_get_pipe(message));
            nng_msg_free(message);
            continue;
        }
        if (nng_sendmsg(relay.back, message, 0) != 0 || nng_recvmsg(relay.back, &message, 0) != 0)
            abort();
        message = is_frame ? meddle(message) : message;
        if (nng_sendmsg(relay.front, message, 0) != 0)
            nng_msg_free(message);
    }
    return unused;
}

static nng_socket dial(const char *url) {
    nng_socket socket;
    assert_int_equal(nng_req0_open(&socket), 0);
    assert_int_equal(nng_dial(socket, url, NULL, 0), 0);
    return socket;
}

static void relay_start(enum mischief mischief) {
    nng_listener listener;
    int port;
    relay = (struct relay){mischief, .back = dial(served.url), .spare_back = dial(standby.url)};
    assert_int_equal(nng_rep0_open(&relay.front), 0);
    assert_int_equal(nng_listen(relay.front, "tcp://127.0.0.1:0", &listener, 0), 0);
    assert_int_equal(nng_listener_get_int(listener, NNG_OPT_TCP_BOUND_PORT, &port), 0);
    snprintf(relay.url, sizeof relay.url, "tcp://127.0.0.1:%d", port);
    assert_int_equal(pthread_create(&relay.thread, NULL, pass_on, NULL), 0);
}

static void relay_stop(void) {
    nng_close(relay.front);
    pthread_join(relay.thread, NULL);
    nng_close(relay.back);
    nng_close(relay.spare_back);
    nng_msg_free(relay.first_frame);
    wire_parser_finish(&relay.parser);
}

static const char *script_file(const char *source) {
    struct fault fault;
    const char *path = scratch_path("script");
    assert_ok(output_file_save(path, source, strlen(source), &fault), fault);
    return path;
}

static void every_script_verifies_while_others_edit(void **state) {
    (void)state;
    LOAD(served.url, "--clients=7", "--seconds=1", "--fps=20", "--verify", "--verify-ms=0",
         "--script=rest", "--script=walk", "--script=pan", "--script=teleport", "--script=zoom",
         "--script=edit", "--script", script_file("zoom 0.1..3\njump random\nedit"));
    assert_passed();
    assert_true(on_screen("frames") == 140 && on_screen("errors") == 0 && on_screen("wrong") == 0);
    assert_true(on_screen("verified") > 0 && on_screen("edits") > 0 && on_screen("bakes") > 0);
    assert_true(on_screen("p50_ms") > 0 && on_screen("p50_ms") <= on_screen("worst_ms"));
}

static void every_way_of_sending_pixels_verifies(void **state) {
    (void)state;
    static const char *const ways[][2] = {{"--format=lz4", "--shm"},
                                          {"--format=png", "--seed=1"},
                                          {"--render", "--format=jpeg"},
                                          {"--render", "--shm"}};
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        LOAD(served.url, "--clients=1", "--seconds=0.1", "--verify", ways[i][0], ways[i][1]);
        assert_passed();
        assert_true(on_screen("verified") > 0 && on_screen("errors") == 0);
    }
    assert_true(on_screen("bytes") < 390 * 844 && on_screen("blits_per_frame") == 1);
}

static void plain_sockets_carry_frames_edits_and_a_token(void **state) {
    (void)state;
    struct daemon remote;
    struct fault fault;
    const char *token = scratch_path("plain-token");
    assert_ok(output_file_save(token, "a-long-enough-secret", 20, &fault), fault);
    daemon_start(&remote, ARGUMENTS("--listen=tcp://127.0.0.1:0", "--token-file", token));
    const char *const urls[] = {served.url, remote.url};
    for (int i = 0; i < 2; i++) {
        LOAD(urls[i], "--plain-sockets", "--clients=3", "--seconds=0.5", "--script=edit",
             "--verify", "--token-file", token);
        assert_passed();
        assert_true(on_screen("frames") == 90 && on_screen("errors") == 0);
        assert_true(on_screen("verified") > 0 && on_screen("bytes") > 1 << 20);
    }
    daemon_stop(&remote);
}

static void players_that_update_count_every_frame(void **state) {
    (void)state;
    for (int plain = 0; plain < 2; plain++) {
        LOAD(served.url, "--update", "--clients=2", "--seconds=0.25",
             plain ? "--plain-sockets" : "--shm");
        assert_passed();
        assert_true(on_screen("frames") == 30 && on_screen("errors") == 0);
        assert_true(on_screen("incomplete_percent") > 0); /* nothing is held for the first */
    }
    LOAD(served.url, "--update", "--render");
    assert_contains(outcome.err, "--update cannot go with --render");
}

static void verifying_catches_one_wrong_bit(void **state) {
    (void)state;
    relay_start(SPOIL_PIXELS);
    for (int renders = 0; renders < 2; renders++) {
        LOAD(relay.url, "--clients=1", "--seconds=0.1", "--verify",
             renders ? "--render" : "--script=walk");
        assert_int_equal(outcome.status, 1);
        assert_contains(outcome.err, "differs from a fresh render");
        assert_true(on_screen("wrong") > 0 && on_screen("verified") == 0);
    }
    relay_stop();
}

static void verifying_catches_a_frame_that_misses_an_edit(void **state) {
    (void)state;
    relay_start(REPEAT_FIRST_FRAME);
    LOAD(relay.url, "--clients=1", "--seconds=0.1", "--script",
         script_file("jump 60 45\nedit 0\nedit 0\nedit 0\nedit 0\nwait 99"));
    assert_passed();
    LOAD(relay.url, "--clients=1", "--seconds=0.1", "--verify", "--script",
         script_file("jump 60 45\nwait 99"));
    relay_stop();
    assert_contains(outcome.err, "differs from a fresh render");
}

static void a_stall_counts_for_every_frame_that_it_holds_up(void **state) {
    (void)state;
    relay_start(STALL_ONCE);
    LOAD(relay.url, "--clients=1", "--seconds=0.4", "--fps=100", "--script=rest", "--max-late=50");
    relay_stop();
    assert_true(on_screen("frames") == 40 && on_screen("replies") <= 12 && on_screen("late") >= 29);
    assert_true(on_screen("worst_ms") >= STALL_MS && on_screen("p50_ms") >= STALL_MS - 200);
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "late_percent");
}

static void a_run_goes_on_with_another_daemon(void **state) {
    (void)state;
    relay_start(FAIL_OVER);
    LOAD(relay.url, "--clients=2", "--seconds=0.4", "--verify", "--max-errors=0");
    relay_stop();
    assert_passed();
    assert_true(on_screen("restarts") == 1 && on_screen("frames") == 48);
}

static void bad_input_is_named(void **state) {
    (void)state;
    LOAD(served.url, "--script", script_file("wait 1\nzoom -1"));
    assert_int_equal(outcome.status, 2);
    assert_contains(outcome.err, "script: line 2: ZOOM");
    LOAD(served.url, "--format=bmp");
    assert_int_equal(outcome.status, 2);
    assert_contains(outcome.err, "--format");
    LOAD(served.url, "--map=atlantis");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "atlantis");
    LOAD(served.url, "--seconds=0.05", "--clients=1", "--max-errors=0", "--script",
         script_file("edit 99999"));
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "the first error");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_script_verifies_while_others_edit),
        cmocka_unit_test(every_way_of_sending_pixels_verifies),
        cmocka_unit_test(plain_sockets_carry_frames_edits_and_a_token),
        cmocka_unit_test(players_that_update_count_every_frame),
        cmocka_unit_test(verifying_catches_one_wrong_bit),
        cmocka_unit_test(verifying_catches_a_frame_that_misses_an_edit),
        cmocka_unit_test(a_stall_counts_for_every_frame_that_it_holds_up),
        cmocka_unit_test(a_run_goes_on_with_another_daemon),
        cmocka_unit_test(bad_input_is_named),
    };
    daemon_start(&served, NULL);
    daemon_start(&standby, NULL);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    daemon_stop(&served);
    daemon_stop(&standby);
    return failures;
}
