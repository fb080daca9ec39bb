/* An unchanged web-map tile, beside /healthz and the cost of moving as many bytes. */
#include "bench/harness.h"

#include "base/array.h"
#include "support/daemon.h"
#include "support/http_client.h"
#include "support/map_files.h"

#include <netinet/tcp.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 31, REQUESTS = 200 };

/* A request whose responses are all of one size, so that the client need parse nothing. */
struct fetch {
    struct raw_client raw;
    char head[256];
    size_t response_size;
};

static char buffer[1 << 20];

static struct fetch fetch_of(struct http_client *http, const char *target, const char *header,
                             int status) {
    struct fetch fetch = {.raw = http->raw};
    snprintf(fetch.head, sizeof fetch.head,
             "GET %s HTTP/1.1\r\nHost: localhost\r\nConnection: keep-alive\r\n%s\r\n", target,
             header);
    assert_true(raw_write(&http->raw, fetch.head, strlen(fetch.head)));
    assert_int_equal(http_receive(http), status);
    fetch.response_size = strlen(http->head) + http->size;
    return fetch;
}

static void fetch_many(void *context) {
    const struct fetch *fetch = context;
    for (int i = 0; i < REQUESTS; i++)
        assert_true(raw_write(&fetch->raw, fetch->head, strlen(fetch->head)) &&
                    raw_read(&fetch->raw, buffer, fetch->response_size));
}

/* A thread on a loopback connection that answers "1" with one byte, and "n" with a tile's worth. */
struct bare_server {
    int listener;
    size_t size;
};

static void *answer_bare(void *context) {
    static const char bytes[sizeof buffer];
    const struct bare_server *bare = context;
    struct raw_client peer = {accept(bare->listener, NULL, NULL), SCHEME_TCP};
    setsockopt(peer.socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    for (char asked; recv(peer.socket, &asked, 1, 0) == 1;)
        send(peer.socket, bytes, asked == 'n' ? bare->size : 1, MSG_NOSIGNAL);
    raw_close(&peer);
    return NULL;
}

static struct raw_client start_bare(struct bare_server *bare, pthread_t *thread) {
    union socket_address address = {.v4 = {AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}}};
    char url[64];
    bare->listener = socket(AF_INET, SOCK_STREAM, 0);
    assert_false(bind(bare->listener, &address.any, sizeof address.v4) ||
                 listen(bare->listener, 1) ||
                 getsockname(bare->listener, &address.any, &(socklen_t){sizeof address}) ||
                 pthread_create(thread, NULL, answer_bare, bare));
    snprintf(url, sizeof url, "tcp://127.0.0.1:%u", port_of(&address));
    return raw_connect(url);
}

BENCH_SUITE(web_tiles) {
    struct daemon daemon;
    struct http_client http;
    const char *target = "/maps/m/tiles/6/0/2.png";
    write_textured_map(scratch_path("m.tmx"), (struct textured_map){48, 48, 3, {0}});
    daemon_start(&daemon, ARGUMENTS("--listen=ws://127.0.0.1:0", scratch_path("m.tmx")));
    http_client_init(&http, daemon.url);

    char condition[80];
    struct fetch health = fetch_of(&http, "/healthz", "", 200);
    struct fetch tile = fetch_of(&http, target, "", 200);
    snprintf(condition, sizeof condition, "If-None-Match: %.20s\r\n", http_header(&http, "ETag"));
    struct fetch unmodified = fetch_of(&http, target, condition, 304);

    pthread_t thread;
    struct bare_server bare = {.size = tile.response_size};
    struct fetch one = {start_bare(&bare, &thread), "1", 1}, many = {one.raw, "n", bare.size};
    struct contender contenders[] = {{"/healthz", &health, .run = fetch_many},
                                     {"a cached tile", &tile, .run = fetch_many},
                                     {"304 for it", &unmodified, .run = fetch_many},
                                     {"1 byte on bare TCP", &one, .run = fetch_many},
                                     {"its bytes on bare TCP", &many, .run = fetch_many}};
    const char *work = "a round trip";
    bench_race(bench, work, contenders, COUNT_OF(contenders), ROUNDS, REQUESTS);
    bench_figure(bench, work, "the tile's response", (double)bare.size / 1024, "KiB");
    double bytes = contenders[4].median - contenders[3].median;
    bench_target(bench, work, "a tile, in times /healthz plus its bytes",
                 contenders[1].median / (contenders[0].median + bytes), AT_MOST, 2);
    bench_target(bench, work, "a 304, in times /healthz",
                 contenders[2].median / contenders[0].median, AT_MOST, 2);

    raw_close(&one.raw);
    pthread_join(thread, NULL);
    raw_close(&(struct raw_client){bare.listener, SCHEME_TCP});
    http_client_finish(&http);
    daemon_stop(&daemon);
}
