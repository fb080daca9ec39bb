/* Where a listener may start, and what it does to the files there. */
#include "base/array.h"
#include "support/daemon.h"
#include "support/echo.h"
#include "support/raw_client.h"
#include "support/testing.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static struct net_options options;
static char url[128];
static const char *path, *lock_path;

static struct echo *start(const char *where) {
    struct fault fault;
    struct echo *echo = echo_start(where, &options, NULL, &fault);
    assert_ok(echo, fault);
    return echo;
}

static void assert_cannot_listen(const char *where, const char *cause) {
    struct fault fault;
    assert_null(echo_start(where, &options, NULL, &fault));
    assert_contains(fault.message, cause);
}

static void assert_answers(const struct echo *echo) {
    struct raw_client client = raw_open(echo->url);
    raw_send(&client, 1, "hello", 5);
    free(raw_receive(&client).body);
    raw_close(&client);
}

static void the_socket_is_private_and_goes_with_its_listener(void **state) {
    (void)state;
    mode_t usual = umask(0);
    struct echo *echo = start(url);
    umask(usual);
    struct stat status;
    assert_int_equal(lstat(path, &status), 0);
    assert_int_equal(status.st_mode, S_IFSOCK | 0600);
    assert_string_equal(echo->url, url);
    echo_stop(echo);
    assert_true(access(path, F_OK) != 0 && access(lock_path, F_OK) != 0);
}

static void a_second_listener_leaves_the_first_alone(void **state) {
    (void)state;
    struct echo *echo = start(url);
    assert_cannot_listen(url, "another daemon is already listening");
    assert_cannot_listen(url, url);
    assert_answers(echo);
    echo_stop(echo);

    echo = start("tcp://localhost:0");
    assert_contains(echo->url, "tcp://127.0.0.1:");
    assert_cannot_listen(echo->url, "in use");
    assert_answers(echo);
    echo_stop(echo);
}

static void only_a_dead_socket_is_replaced(void **state) {
    (void)state;
    struct address address;
    struct fault fault;
    assert_ok(address_parse(&address, url, &fault), fault);
    int stranger = socket(AF_UNIX, SOCK_STREAM, 0);
    assert_int_equal(bind(stranger, &address.socket.any, address.socket_size), 0);
    assert_int_equal(listen(stranger, 1), 0);
    assert_cannot_listen(url, "another program is already listening");
    close(stranger);
    assert_int_equal(access(path, F_OK), 0);
    struct echo *echo = start(url);
    assert_answers(echo);
    echo_stop(echo);
}

static void files_and_links_are_never_replaced(void **state) {
    (void)state;
    FILE *file = fopen(path, "w");
    fputs("a saved game", file);
    fclose(file);
    assert_cannot_listen(url, "not a socket");
    char *contents = file_contents(path, NULL);
    assert_string_equal(contents, "a saved game");
    free(contents);
    assert_int_not_equal(access(lock_path, F_OK), 0);

    assert_int_equal(rename(path, lock_path), 0);
    echo_stop(start(url));
    assert_int_equal(unlink(lock_path), 0);

    assert_int_equal(symlink("nowhere", path), 0);
    assert_cannot_listen(url, "not a socket");
    assert_int_equal(unlink(path), 0);
}

static void a_listener_whose_files_were_deleted_spares_its_successor(void **state) {
    (void)state;
    if (options.backend == NET_NNG)
        return; /* libnng removes the path whatever is there */
    struct echo *first = start(url);
    assert_true(unlink(path) == 0 && unlink(lock_path) == 0);
    struct echo *second = start(url);
    echo_stop(first);
    assert_answers(second);
    echo_stop(second);
}

static void bad_urls_are_explained(void **state) {
    (void)state;
    char too_long[256], in_no_folder[128];
    snprintf(too_long, sizeof too_long, "ipc:///%0200d", 0);
    snprintf(in_no_folder, sizeof in_no_folder, "ipc://%s", scratch_path("absent/socket"));
    const char *const cases[][2] = {
        {"http://127.0.0.1:0", "must start with"},
        {"", "must start with"},
        {"ipc://", "1 to 107 bytes"},
        {too_long, "1 to 107 bytes"},
        {in_no_folder, "No such file"},
        {"tcp://127.0.0.1", "port"},
        {"tcp://127.0.0.1:65536", "port"},
        {"ws://127.0.0.1:-1", "port"},
        {"ws://127.0.0.1:0x", "port"},
        {"tcp://0.0.0.0:0", "needs a token"},
        {"tcp://*:0", "needs a token"},
        {"ws://:0", "needs a token"},
        {"ws://[::]:0", "needs a token"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_cannot_listen(cases[i][0], cases[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_socket_is_private_and_goes_with_its_listener),
        cmocka_unit_test(a_second_listener_leaves_the_first_alone),
        cmocka_unit_test(only_a_dead_socket_is_replaced),
        cmocka_unit_test(files_and_links_are_never_replaced),
        cmocka_unit_test(a_listener_whose_files_were_deleted_spares_its_successor),
        cmocka_unit_test(bad_urls_are_explained),
    };
    path = scratch_path("socket");
    lock_path = scratch_path("socket.lock");
    snprintf(url, sizeof url, "ipc://%s", path);
    int failures = 0;
    for (options.backend = NET_LIBUV; options.backend <= NET_NNG; options.backend++)
        failures += cmocka_run_group_tests(tests, NULL, NULL);
    return failures != 0;
}
