/* What the libuv listener promises beyond libnng's. The loop runs on the test's own thread, a turn
 * at a time, and the program's allocations are counted. */
#include "daemon/net/net.h"
#include "support/raw_client.h"
#include "support/testing.h"

#include <stdio.h>
#include <stdlib.h>

void *__real_malloc(size_t size), *__wrap_malloc(size_t size);
void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);
void *__real_realloc(void *old, size_t size), *__wrap_realloc(void *old, size_t size);
void *__real_reallocarray(void *old, size_t count, size_t size);
void *__wrap_reallocarray(void *old, size_t count, size_t size);

static size_t allocations, largest, failing;

static bool may_allocate(size_t size) {
    largest = size > largest ? size : largest;
    return ++allocations != failing;
}

void *__wrap_malloc(size_t size) {
    return may_allocate(size) ? __real_malloc(size) : NULL;
}

void *__wrap_calloc(size_t count, size_t size) {
    return may_allocate(count * size) ? __real_calloc(count, size) : NULL;
}

void *__wrap_realloc(void *old, size_t size) {
    return may_allocate(size) ? __real_realloc(old, size) : NULL;
}

void *__wrap_reallocarray(void *old, size_t count, size_t size) {
    return may_allocate(count * size) ? __real_reallocarray(old, count, size) : NULL;
}

static uv_loop_t loop;
static struct net *net;
static char url[128], filler[4 << 20];
static int clients, requests, refusals;

static void *on_joined(void *context, const struct net_peer *peer) {
    (void)context, (void)peer;
    clients++;
    return &clients;
}

static void on_left(void *client) {
    (void)client;
    clients--;
}

/* A request that starts with '!' gets more than any socket takes at once. */
static void on_request(void *client, struct net_request *request, const void *body, size_t size) {
    (void)client;
    requests++;
    bool big = size && *(const char *)body == '!';
    net_reply(request, &(struct net_part){.bytes = filler, .size = big ? sizeof filler : 2}, 1);
}

static void on_refused(void *client, struct net_request *request, const struct fault *fault) {
    (void)client, (void)fault;
    refusals++;
    net_reply(request, &(struct net_part){.bytes = "no", .size = 2}, 1);
}

static bool start(struct net_options options) {
    struct fault fault;
    struct net_handlers handlers = {NULL, on_joined, on_request, on_left, on_refused};
    options.backend = NET_LIBUV;
    allocations = largest = requests = refusals = 0;
    assert_int_equal(uv_loop_init(&loop), 0);
    net = net_create(&loop, &options, &handlers, &fault);
    return net && net_listen(net, url, &fault);
}

static void stop(void) {
    net_close(net);
    uv_run(&loop, UV_RUN_DEFAULT);
    net_destroy(net);
    assert_int_equal(uv_loop_close(&loop), 0);
    assert_int_equal(clients, 0);
}

static void turn(int times) {
    while (times--)
        uv_run(&loop, UV_RUN_NOWAIT);
}

static struct raw_client join(void) {
    struct raw_client client = raw_connect(url);
    turn(1);
    raw_greet(&client);
    turn(2);
    return client;
}

static void exchange(const struct raw_client *client) {
    char reply[9 + 4 + 2];
    assert_true(raw_send(client, 1, filler, 2000));
    turn(1);
    assert_true(raw_read(client, reply, sizeof reply));
}

static void steady_requests_allocate_nothing_and_leave_no_timer(void **state) {
    (void)state;
    assert_true(start((struct net_options){0}));
    struct raw_client first = join(), second = join();
    exchange(&first);
    allocations = 0;
    for (int i = 0; i < 100; i++)
        exchange(i % 2 ? &first : &second);
    assert_int_equal(allocations, 0);
    assert_int_equal(uv_backend_timeout(&loop), -1);
    raw_close(&first);
    raw_close(&second);
    stop();
}

static void a_declared_length_costs_nothing(void **state) {
    (void)state;
    assert_true(start((struct net_options){0}));
    struct raw_client client = join();
    largest = 0;
    assert_true(raw_declare(&client, 1, 64 << 20) && raw_write(&client, filler, 20000));
    turn(20);
    assert_in_range(largest, 20000, 4 * 20000);
    raw_close(&client);
    stop();
}

static void half_received_requests_count_against_the_budget(void **state) {
    (void)state;
    assert_true(start((struct net_options){.max_held_bytes = 160 << 10}));
    struct raw_client hog = join(), other = join();
    assert_true(raw_declare(&hog, 1, 1 << 20) && raw_write(&hog, filler, 60000));
    turn(40);
    assert_true(raw_send(&other, 1, filler, 100000));
    turn(40);
    assert_int_equal(refusals, 1);
    raw_close(&hog);
    turn(2);
    assert_true(raw_send(&other, 2, filler, 100000));
    turn(40);
    assert_int_equal(requests, 1);
    raw_close(&other);
    stop();
}

static void a_flood_gets_a_few_requests_in_each_turn(void **state) {
    (void)state;
    assert_true(start((struct net_options){0}));
    struct raw_client flooder = join(), other = join();
    uint8_t flood[100 * 32];
    size_t size = 0;
    for (uint32_t id = 0; id < 100; id++)
        size += raw_envelope(SCHEME_IPC, flood + size, id, 0);
    assert_true(raw_write(&flooder, flood, size));
    exchange(&other);
    assert_in_range(requests, 2, 10);
    turn(100);
    assert_int_equal(requests, 101);
    raw_close(&flooder);
    raw_close(&other);
    stop();
}

static void peers_that_stall_are_closed_and_idle_ones_are_not(void **state) {
    (void)state;
    assert_true(start((struct net_options){.send_timeout_ms = 30}));
    struct raw_client idle = join(), stalled = join();
    assert_true(raw_declare(&stalled, 1, 100));
    while (clients == 2)
        uv_run(&loop, UV_RUN_ONCE);
    raw_await_close(&stalled);
    exchange(&idle);
    raw_close(&idle);
    stop();

    assert_true(start((struct net_options){.handshake_timeout_ms = 30}));
    struct raw_client silent = raw_connect(url);
    turn(2);
    while (uv_backend_timeout(&loop) >= 0)
        uv_run(&loop, UV_RUN_ONCE);
    raw_await_close(&silent);
    stop();
}

/* Whichever fails, the sanitizers see no leak, and the next client is served. */
static void any_allocation_may_fail(void **state) {
    (void)state;
    for (failing = 1;; failing++) {
        if (!start((struct net_options){0})) {
            stop();
            continue;
        }
        struct raw_client client = raw_connect(url);
        raw_write(&client, "\0SP\0\0\x30\0\0", 8);
        raw_send(&client, 1, filler, 50000);
        raw_send(&client, 2, "!", 1);
        turn(40);
        bool failed = allocations >= failing;
        assert_true(failed ? refusals == 1 || clients == 0 : requests == 2);
        allocations = failing;
        struct raw_client next = join();
        exchange(&next);
        raw_close(&next);
        raw_close(&client);
        stop();
        if (!failed)
            break;
    }
    assert_true(failing > 8);
    failing = 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steady_requests_allocate_nothing_and_leave_no_timer),
        cmocka_unit_test(a_declared_length_costs_nothing),
        cmocka_unit_test(half_received_requests_count_against_the_budget),
        cmocka_unit_test(a_flood_gets_a_few_requests_in_each_turn),
        cmocka_unit_test(peers_that_stall_are_closed_and_idle_ones_are_not),
        cmocka_unit_test(any_allocation_may_fail),
    };
    snprintf(url, sizeof url, "ipc://%s", scratch_path("socket"));
    return cmocka_run_group_tests(tests, NULL, NULL);
}
