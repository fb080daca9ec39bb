/* The same tests on every transport and on both kinds of listener. */
#include "base/array.h"
#include "support/echo.h"
#include "support/raw_client.h"
#include "support/waiting.h"

#include <nng/nng.h>
#include <nng/protocol/reqrep0/req.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

enum { LIMIT = 1 << 20 };

static const char *transport;
static enum net_backend backend;
static char filler[2 * LIMIT];

static struct echo *start_with(struct net_options options) {
    struct fault fault;
    options.max_request_bytes = LIMIT;
    options.backend = backend;
    struct echo *echo = echo_start(transport, &options, NULL, &fault);
    assert_ok(echo, fault);
    return echo;
}

static struct echo *start(void) {
    return start_with((struct net_options){0});
}

static void say(const struct raw_client *client, uint32_t id, const char *text) {
    assert_true(raw_send(client, id, text, strlen(text)));
}

static uint32_t expect(const struct raw_client *client, const char *text) {
    struct raw_reply reply = raw_receive(client);
    assert_string_equal((const char *)reply.body, text);
    free(reply.body);
    return reply.id;
}

static void assert_serves(const struct echo *echo, const char *text) {
    struct raw_client client = raw_open(echo->url);
    say(&client, 7, text);
    assert_int_equal(expect(&client, text), 7);
    raw_close(&client);
}

static void assert_is_big(const struct echo *echo, const void *body, size_t size) {
    assert_int_equal(size, ECHO_BIG_BYTES);
    assert_int_equal(memcmp(body, echo->blob.bytes, size), 0);
}

static nng_msg *ask(nng_socket socket, const void *body, size_t size) {
    nng_msg *reply;
    assert_int_equal(nng_send(socket, (void *)body, size, 0), 0);
    assert_int_equal(nng_recvmsg(socket, &reply, 0), 0);
    return reply;
}

static void libnng_is_a_client(void **state) {
    (void)state;
    struct echo *echo = start();
    nng_socket socket;
    assert_int_equal(nng_req0_open(&socket), 0);
    nng_socket_set_ms(socket, NNG_OPT_RECVTIMEO, RAW_DEADLINE_MS);
    nng_socket_set_size(socket, NNG_OPT_RECVMAXSZ, 0);
    assert_int_equal(nng_dial(socket, echo->url, NULL, 0), 0);
    const size_t sizes[] = {0, 1, 121, 122, 1020, 1021, 4096, 16384, 65531, 65532, 300001, LIMIT};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        nng_msg *reply = ask(socket, echo->blob.bytes, sizes[i]);
        assert_int_equal(nng_msg_len(reply), sizes[i]);
        assert_memory_equal(nng_msg_body(reply), echo->blob.bytes, sizes[i]);
        nng_msg_free(reply);
    }
    nng_msg *reply = ask(socket, "big", 3);
    assert_is_big(echo, nng_msg_body(reply), nng_msg_len(reply));
    nng_msg_free(reply);
    assert_true(echo->saw_same_machine && !echo->saw_needs_token);
    nng_close(socket);
    assert_eventually(echo->clients == 0);
    assert_int_equal(echo->joins, 1);
    echo_stop(echo);
}

static void all_but_ipc_ask_for_the_token(void **state) {
    (void)state;
    struct echo *echo = start_with((struct net_options){.has_token = true});
    assert_serves(echo, "hello");
    assert_int_equal(echo->saw_needs_token, strncmp(transport, "ipc", 3) != 0);
    echo_stop(echo);
}

static void large_replies_queue_up_whole(void **state) {
    (void)state;
    struct echo *echo = start();
    struct raw_client client = raw_open(echo->url);
    for (uint32_t id = 0; id < 4; id++)
        say(&client, id, "big");
    assert_eventually(echo->requests == 4);
    unsigned seen = 0;
    for (int i = 0; i < 4; i++) {
        struct raw_reply reply = raw_receive(&client);
        assert_is_big(echo, reply.body, reply.size);
        seen |= 1u << reply.id;
        free(reply.body);
    }
    assert_int_equal(seen, 15);
    assert_eventually(echo->blob_references == 1);
    raw_close(&client);
    echo_stop(echo);
}

static void requests_beyond_the_cap_wait_their_turn(void **state) {
    (void)state;
    struct echo *echo = start_with((struct net_options){.max_in_flight = 3});
    struct raw_client client = raw_open(echo->url);
    for (uint32_t id = 0; id < 12; id++)
        say(&client, id, "hold");
    for (int round = 0; round < 4; round++) {
        assert_eventually(echo->held == 3);
        assert_serves(echo, "in between");
        assert_int_equal(echo->held, 3);
        assert_serves(echo, "release");
        for (int i = 0; i < 3; i++)
            expect(&client, "hold");
    }
    raw_close(&client);
    echo_stop(echo);
}

static void an_oversized_request_is_told_so(void **state) {
    (void)state;
    struct echo *echo = start();
    struct raw_client client = raw_open(echo->url);
    const size_t sizes[] = {LIMIT + 1, LIMIT + 61, LIMIT * 3 / 2};
    for (uint32_t id = 0; id < COUNT_OF(sizes); id++) {
        assert_true(raw_send(&client, id, filler, sizes[id]));
        assert_int_equal(expect(&client, "too_large"), id);
    }
    say(&client, 9, "still here");
    expect(&client, "still here");
    raw_declare(&client, 10, UINT64_C(1) << 62);
    raw_await_close(&client);
    echo_stop(echo);
}

static void large_requests_share_one_budget(void **state) {
    (void)state;
    struct echo *echo = start_with((struct net_options){.max_held_bytes = LIMIT / 2});
    struct raw_client client = raw_open(echo->url);
    assert_true(raw_send(&client, 1, filler, LIMIT));
    expect(&client, "busy");
    for (int i = 0; i < 8; i++) {
        assert_true(raw_send(&client, 2, filler, LIMIT / 16));
        struct raw_reply reply = raw_receive(&client);
        assert_int_equal(reply.size, LIMIT / 16);
        free(reply.body);
        assert_serves(echo, "small");
    }
    raw_close(&client);
    echo_stop(echo);
}

static void the_service_can_close_a_client(void **state) {
    (void)state;
    struct echo *echo = start();
    struct raw_client client = raw_open(echo->url);
    say(&client, 1, "hang up");
    raw_await_close(&client);
    assert_eventually(echo->clients == 0);
    echo->full = true;
    client = raw_open(echo->url);
    raw_send(&client, 1, "hello", 5);
    raw_await_close(&client);
    assert_int_equal(echo->requests, 1);
    echo_stop(echo);
}

static void replies_may_outlive_their_client_and_listener(void **state) {
    (void)state;
    struct echo *echo = start_with((struct net_options){.max_in_flight = 2});
    struct raw_client gone = raw_open(echo->url), staying = raw_open(echo->url);
    for (uint32_t id = 0; id < 5; id++)
        say(&gone, id, "hold");
    assert_eventually(echo->held == 2);
    raw_close(&gone);
    assert_eventually(echo->clients == 1);
    assert_serves(echo, "release");

    say(&staying, 1, "hold");
    assert_eventually(echo->held == 1);
    int before = echo->requests;
    say(&staying, 2, "big");
    say(&staying, 3, "big");
    assert_eventually(echo->requests > before);
    echo_stop(echo);
    raw_await_close(&staying);
}

static void a_client_that_never_reads_is_closed(void **state) {
    (void)state;
    struct echo *echo = start_with((struct net_options){.send_timeout_ms = 200});
    struct raw_client deaf = raw_open(echo->url);
    raw_flood(&deaf, "big", 3, 1000);
    assert_serves(echo, "meanwhile");
    assert_eventually(echo->joins == 2 && echo->clients == 0 && echo->blob_references == 1);
    assert_true(echo->requests < 4 * NET_MAX_IN_FLIGHT);
    raw_close(&deaf);
    echo_stop(echo);
}

static void clients_may_leave_at_any_point(void **state) {
    (void)state;
    struct echo *echo = start();
    struct random random = {1};
    int descriptors = open_descriptors(getpid());
    for (int i = 0; i < 60; i++) {
        struct raw_client client = raw_connect(echo->url);
        const char *greeting;
        int size = (int)raw_greeting(client.scheme, &greeting);
        if (i % 4 == 0) {
            raw_write(&client, greeting, (size_t)random_int(&random, 0, size));
        } else if (i % 4 == 1) {
            raw_greet(&client);
            raw_declare(&client, 1, LIMIT);
            raw_write(&client, filler, (size_t)random_int(&random, 0, LIMIT / 8));
        } else {
            raw_greet(&client);
            say(&client, 1, "big");
            assert_true(raw_read(&client, filler, (size_t)random_int(&random, 0, LIMIT)));
        }
        raw_close(&client);
    }
    assert_serves(echo, "afterwards");
    assert_eventually(echo->clients == 0 && open_descriptors(getpid()) <= descriptors);
    echo_stop(echo);
}

static void nonsense_ends_only_its_own_connection(void **state) {
    (void)state;
    struct echo *echo = start();
    struct raw_client client = raw_connect(echo->url);
    raw_write(&client, "not a greeting\r\n\r\n", 18);
    raw_await_close(&client);
    client = raw_open(echo->url);
    raw_write(&client, "\x7f not a message either", 22);
    raw_await_close(&client);
    assert_serves(echo, "afterwards");
    assert_int_equal(echo->requests, 1);
    echo_stop(echo);
}

static void clients_wait_while_descriptors_run_out(void **state) {
    (void)state;
    struct echo *echo = start();
    struct raw_client earlier = raw_open(echo->url);
    struct rlimit usual, none;
    assert_int_equal(getrlimit(RLIMIT_NOFILE, &usual), 0);
    struct address address;
    struct fault fault;
    assert_ok(address_parse(&address, echo->url, &fault), fault);
    struct raw_client later = {socket(address.socket.any.sa_family, SOCK_STREAM, 0),
                               address.scheme};

    none = (struct rlimit){0, usual.rlim_max};
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &none), 0);
    assert_int_equal(connect(later.socket, &address.socket.any, address.socket_size), 0);
    for (uint32_t id = 0; id < 20; id++) {
        say(&earlier, id, "still served");
        expect(&earlier, "still served");
    }
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &usual), 0);

    raw_greet(&later);
    say(&later, 1, "at last");
    expect(&later, "at last");
    raw_close(&later);
    raw_close(&earlier);
    echo_stop(echo);
}

static const struct CMUnitTest polite_tests[] = {
    cmocka_unit_test(libnng_is_a_client),
    cmocka_unit_test(all_but_ipc_ask_for_the_token),
    cmocka_unit_test(large_replies_queue_up_whole),
    cmocka_unit_test(requests_beyond_the_cap_wait_their_turn),
    cmocka_unit_test(large_requests_share_one_budget),
    cmocka_unit_test(clients_wait_while_descriptors_run_out),
};

/* These end connections inside a message, which an nng older than 1.9 does not survive. */
static const struct CMUnitTest rude_tests[] = {
    cmocka_unit_test(an_oversized_request_is_told_so),
    cmocka_unit_test(the_service_can_close_a_client),
    cmocka_unit_test(replies_may_outlive_their_client_and_listener),
    cmocka_unit_test(a_client_that_never_reads_is_closed),
    cmocka_unit_test(clients_may_leave_at_any_point),
    cmocka_unit_test(nonsense_ends_only_its_own_connection),
};

static int run_on(const char *url, enum net_backend chosen) {
    transport = url;
    backend = chosen;
    print_message("%s, served by %s\n", url, backend == NET_NNG ? "nng" : "libuv");
    int failures = cmocka_run_group_tests(polite_tests, NULL, NULL);
    if (backend == NET_NNG && NNG_MAJOR_VERSION == 1 && NNG_MINOR_VERSION < 9) {
        print_message("skipped: rude clients hang nng %s; see tests/new-nng\n", nng_version());
        return failures;
    }
    return failures + cmocka_run_group_tests(rude_tests, NULL, NULL);
}

int main(void) {
    char ipc[128];
    snprintf(ipc, sizeof ipc, "ipc://%s", scratch_path("echo.sock"));
    int failures = run_on("ws://127.0.0.1:0", NET_LIBUV);
    for (enum net_backend chosen = NET_LIBUV; chosen <= NET_NNG; chosen++) {
        failures += run_on(ipc, chosen);
        failures += run_on("tcp://127.0.0.1:0", chosen);
    }
    return failures != 0;
}
