/* The real daemon, with a cap on its address space that is far below what its limits allow. */
#include "faults/requests.h"

#include "support/daemon.h"
#include "support/map_files.h"
#include "support/waiting.h"

#include <sys/resource.h>

#define TOKEN "a-long-enough-test-token"
#define VIEW "'map': 'demo', 'camera': {'x': 60, 'y': 45}"

enum { CAP_BYTES = 320 << 20 };

static struct daemon capped;
static struct peer peer;

static int still_serves(void **state) {
    (void)state;
    assert_renders_rightly(&peer, VIEW);
    return 0;
}

static void its_threads_leave_the_memory_for_work(void **state) {
    (void)state;
    for (int i = 0; i < 8; i++)
        put_meadow(&peer, "m", 64);
    peer_call(&peer,
              "{'op': 'render', 'format': 'lz4', 'viewport': {'w': 4096, 'h': 4096}, " VIEW "}");
}

static void a_picture_that_does_not_fit_is_refused(void **state) {
    (void)state;
    assert_refused(
        peer_try(&peer, "{'op': 'render', 'viewport': {'w': 8192, 'h': 8192}, " VIEW "}"),
        "no_memory", "memory");
    assert_refused(peer_try(&peer, "{'op': 'render', 'viewport': {'w': 8193}, " VIEW "}"),
                   "too_large", "viewport");
}

static void shared_memory_that_does_not_fit_is_done_without(void **state) {
    (void)state;
    const wire_value *reply = peer_call(&peer, "{'op': 'render', 'shm': {}, " VIEW "}");
    assert_null(wire_find(reply, "shm"));
    assert_int_equal(field_text(reply, "pixels").size, 390 * 844 * 4);
}

static void a_request_that_is_too_long_is_refused(void **state) {
    (void)state;
    size_t size = (size_t)peer_limit(&peer, "request_bytes") + 1;
    void *zeros = calloc(1, size);
    assert_refused(peer_send_bytes(&peer, zeros, size), "too_large", "longer");
    free(zeros);
}

static const wire_value *send_values(struct peer *sender, int64_t count) {
    add_padding(peer_begin(sender, "{'op': 'hello'}"), (size_t)count - 4);
    return peer_send(sender);
}

/* These would take more than the cap if they were unpacked. */
static void values_are_counted_and_the_token_is_checked_before_unpacking(void **state) {
    (void)state;
    struct peer stranger;
    int64_t most = peer_limit(&peer, "values");
    assert_refused(send_values(&peer, most), "no_memory", "memory");
    assert_refused(send_values(&peer, most + 1), "too_large", "values");
    char *url = strstr(capped.ready, "tcp://");
    url[strcspn(url, "\n")] = '\0';
    peer_connect(&stranger, url);
    assert_refused(send_values(&stranger, most), "unauthorized", "token");
    peer_finish(&stranger);
}

static void maps_are_refused_once_memory_is_full(void **state) {
    (void)state;
    enum { MOST_MAPS = 100 };
    int count = 0;
    const wire_value *reply;
    do {
        peer_begin(&peer,
                   "{'op': 'put_map', 'map': 'big%d', 'tile_width': 512, 'tile_height': 512, "
                   "'palette': [{'tile': 1, 'color': '#808080', 'elevation': 1024}, {'tile': 2, "
                   "'color': '#808080', 'elevation': 1024}], 'biome': 1}",
                   count);
        add_tiles(&peer.request, 4);
        reply = peer_send(&peer);
    } while (field_bool(reply, "ok") && ++count < MOST_MAPS);
    assert_refused(reply, "no_memory", "memory");
    assert_refused(peer_try(&peer, "{'op': 'describe', 'map': 'big%d'}", count), "unknown_map",
                   "big");
    while (count--)
        peer_call(&peer, "{'op': 'drop_map', 'map': 'big%d'}", count);
    assert_eventually(resident_bytes(capped.pid) < CAP_BYTES / 2);
}

static void start_capped(void) {
    char listen[256];
    struct rlimit usual;
    snprintf(listen, sizeof listen, "--listen=ipc://%s", scratch_path("socket"));
    write_text(scratch_path("token"), TOKEN);
    getrlimit(RLIMIT_AS, &usual);
    assert_int_equal(setrlimit(RLIMIT_AS, &(struct rlimit){CAP_BYTES, usual.rlim_max}), 0);
    daemon_start(&capped, ARGUMENTS(listen, "--listen=tcp://127.0.0.1:0", "--workers=4",
                                    "--cache-mb=16", "--token-file", scratch_path("token")));
    setrlimit(RLIMIT_AS, &usual);
}

#define then_serves(test) cmocka_unit_test_teardown(test, still_serves)

int main(void) {
    const struct CMUnitTest tests[] = {
        then_serves(its_threads_leave_the_memory_for_work),
        then_serves(a_picture_that_does_not_fit_is_refused),
        then_serves(shared_memory_that_does_not_fit_is_done_without),
        then_serves(a_request_that_is_too_long_is_refused),
        then_serves(values_are_counted_and_the_token_is_checked_before_unpacking),
        then_serves(maps_are_refused_once_memory_is_full),
    };
    if (SANITIZED) {
        puts("skipped: a sanitizer needs terabytes of addresses");
        return EXIT_SKIPPED;
    }
    start_capped();
    peer_connect(&peer, capped.url);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    peer_finish(&peer);
    daemon_stop(&capped);
    return failures;
}
