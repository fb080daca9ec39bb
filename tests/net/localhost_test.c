/* `localhost` as a stock machine has it: ::1 first, then 127.0.0.1. */
#include "base/array.h"
#include "support/echo.h"
#include "support/raw_client.h"
#include "support/waiting.h"

#include <isobake/client.h>

#include <dlfcn.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>

static const char *const schemes[] = {"tcp", "ws"};
static const char *const hosts[] = {"localhost", "127.0.0.1", "[::1]"};

/* Takes the place of the C library's getaddrinfo(), for libnng too, whatever /etc/hosts says. */
__typeof__(getaddrinfo) resolve_as_stock __asm__("getaddrinfo");
int resolve_as_stock(const char *name, const char *service, const struct addrinfo *hints,
                     struct addrinfo **found) {
    __typeof__(getaddrinfo) *real = dlsym(RTLD_NEXT, "getaddrinfo");
    if (!name || strcmp(name, "localhost") != 0)
        return real(name, service, hints, found);
    struct addrinfo numeric = {.ai_socktype = SOCK_STREAM};
    int error = real(hints->ai_family == AF_INET ? "127.0.0.1" : "::1", service, &numeric, found);
    if (error || hints->ai_family != AF_UNSPEC)
        return error;
    return real("127.0.0.1", service, &numeric, &(*found)->ai_next);
}

static const char *url_of(const char *scheme, const char *host, long port) {
    static char url[64];
    snprintf(url, sizeof url, "%s://%s:%ld", scheme, host, port);
    return url;
}

static long port_in(const char *url) {
    return strtol(strrchr(url, ':') + 1, NULL, 10);
}

static struct echo *start(const char *url, enum net_backend backend) {
    struct fault fault;
    struct echo *echo = echo_start(url, &(struct net_options){.backend = backend}, NULL, &fault);
    assert_ok(echo, fault);
    return echo;
}

static void assert_serves_both_families(const char *scheme, enum net_backend backend) {
    struct echo *echo = start(url_of(scheme, "localhost", 0), backend);
    long port = port_in(echo->url);
    assert_string_equal(echo->url, url_of(scheme, "127.0.0.1", port));
    for (size_t i = 0; i < COUNT_OF(hosts); i++) {
        struct raw_client client = raw_open(url_of(scheme, hosts[i], port));
        assert_true(raw_send(&client, 1, "hello", 5));
        free(raw_receive(&client).body);
        raw_close(&client);
    }
    assert_int_equal(echo->requests, COUNT_OF(hosts));
    echo_stop(echo);
}

static void a_listener_takes_both_addresses(void **state) {
    (void)state;
    assert_serves_both_families("ws", NET_LIBUV);
    assert_serves_both_families("tcp", NET_LIBUV);
    assert_serves_both_families("tcp", NET_NNG);
}

static void both_addresses_may_be_named_in_either_order(void **state) {
    (void)state;
    const char *const orders[][2] = {{"localhost", "[::1]"}, {"[::1]", "localhost"}};
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        uv_loop_t loop;
        struct fault fault;
        assert_int_equal(uv_loop_init(&loop), 0);
        struct net *net =
            net_create(&loop, &(struct net_options){0}, &(struct net_handlers){0}, &fault);
        assert_ok(net_listen(net, url_of("tcp", orders[i][0], 0), &fault), fault);
        long port = port_in(net_listener_url(net, 0));
        assert_ok(net_listen(net, url_of("tcp", orders[i][1], port), &fault), fault);
        assert_string_equal(net_listener_url(net, 1 - i), url_of("tcp", "[::1]", port));
        assert_null(net_listener_url(net, 2));
        net_close(net);
        uv_run(&loop, UV_RUN_DEFAULT);
        net_destroy(net);
        assert_int_equal(uv_loop_close(&loop), 0);
    }
}

static isobake_client *connect_to_localhost(const char *scheme, long port, bool must_connect) {
    return isobake_client_create(&(isobake_options){.size = sizeof(isobake_options),
                                                    .url = url_of(scheme, "localhost", port),
                                                    .must_connect = must_connect},
                                 NULL);
}

static void a_client_finds_a_daemon_on_either_address(void **state) {
    (void)state;
    for (size_t s = 0; s < COUNT_OF(schemes); s++)
        for (size_t h = 0; h < COUNT_OF(hosts); h++) {
            struct echo *echo = start(url_of(schemes[s], hosts[h], 0), NET_LIBUV);
            long port = port_in(echo->url);
            isobake_client *client = connect_to_localhost(schemes[s], port, true);
            assert_non_null(client);
            isobake_client_destroy(client);
            echo_stop(echo);
            assert_null(connect_to_localhost(schemes[s], port, true));
            isobake_client_destroy(connect_to_localhost(schemes[s], port, false));

            /* The daemon starts after the client, and then restarts. */
            client = connect_to_localhost(schemes[s], port, false);
            for (int run = 0; run < 2; run++) {
                echo = start(url_of(schemes[s], hosts[h], port), NET_LIBUV);
                assert_eventually(isobake_connected(client) && echo->clients == 1);
                assert_int_equal(echo->joins, 1);
                echo_stop(echo);
                assert_eventually(!isobake_connected(client));
            }
            isobake_client_destroy(client);
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_listener_takes_both_addresses),
        cmocka_unit_test(both_addresses_may_be_named_in_either_order),
        cmocka_unit_test(a_client_finds_a_daemon_on_either_address),
    };
    struct fault fault;
    struct echo *probe = echo_start("tcp://[::1]:0", &(struct net_options){0}, NULL, &fault);
    if (!probe) {
        printf("skipped: %s\n", fault.message);
        return EXIT_SKIPPED;
    }
    echo_stop(probe);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
