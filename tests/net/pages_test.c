/* A real daemon's ws:// port, as browsers and monitors see it. */
#include "base/array.h"
#include "support/daemon.h"
#include "support/peer.h"
#include "support/raw_client.h"
#include "support/testing.h"

#include <stdio.h>
#include <stdlib.h>

static struct daemon server;
static char *response;

static int status_of(const char *head) {
    free(response);
    response = raw_http(server.url, head);
    return *response ? (int)strtol(response + strlen("HTTP/1.1"), NULL, 10) : 0;
}

static int get(const char *path, const char *headers) {
    char head[512];
    snprintf(head, sizeof head, "GET %s HTTP/1.1\r\n%s\r\n", path, headers);
    return status_of(head);
}

static const char *body(void) {
    return strstr(response, "\r\n\r\n") + 4;
}

static int upgrade(const char *host, const char *origin) {
    char headers[400];
    snprintf(headers, sizeof headers,
             "Host: %s\r\norigin: %s\r\nUpgrade: WebSocket\r\nConnection: keep-alive, Upgrade\r\n"
             "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\nSec-WebSocket-Version: 13\r\n"
             "Sec-WebSocket-Protocol: chat, rep.sp.nanomsg.org\r\n",
             host, origin);
    return get("/", headers);
}

static const char *write_file(const char *name, const char *text) {
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "w");
    assert_true(file && fputs(text, file) >= 0 && fclose(file) == 0);
    return path;
}

static void only_own_and_allowed_origins_may_connect(void **state) {
    (void)state;
    daemon_start(&server,
                 ARGUMENTS("--listen=ws://127.0.0.1:0", "--allow-origin=https://game.test"));
    assert_int_equal(upgrade("127.0.0.1:7412", "http://127.0.0.1:7412"), 101);
    assert_int_equal(upgrade("localhost:7412", "http://localhost:7412"), 101);
    assert_int_equal(upgrade("[::1]:7412", "http://[::1]:7412"), 101);
    assert_int_equal(upgrade("localhost:7412", "https://game.test"), 101);
    const char *const strangers[] = {"http://localhost:3000", "http://game.test", "null",
                                     "https://game.test.other.test", "https://game.test:8443"};
    for (size_t i = 0; i < COUNT_OF(strangers); i++)
        assert_int_equal(upgrade("localhost:7412", strangers[i]), 403);
    assert_contains(body(), "--allow-origin");

    /* A name that its owner has pointed at this machine */
    assert_int_equal(upgrade("other.test:7412", "http://other.test:7412"), 403);
    assert_int_equal(upgrade("127.0.0.1.other.test", "http://127.0.0.1.other.test"), 403);
    assert_int_equal(get("/metrics", "Host: other.test:7412\r\n"), 403);
    assert_int_equal(get("/metrics", "Host: game.test\r\n"), 200);
    daemon_stop(&server);

    daemon_start(&server, ARGUMENTS("--listen=ws://127.0.0.1:0", "--allow-origin=*"));
    assert_int_equal(upgrade("localhost", "https://other.test"), 101);
    daemon_stop(&server);

    struct outcome outcome;
    program_run(&outcome, ARGUMENTS(ISOBAKE_PROGRAM, "serve", "--allow-origin=https://game.test/"));
    assert_int_equal(outcome.status, 2);
    assert_contains(outcome.err, "SCHEME://HOST");
}

static void it_serves_its_own_files_and_nothing_else(void **state) {
    (void)state;
    daemon_start(&server, ARGUMENTS("--listen=ws://127.0.0.1:0"));
    assert_int_equal(get("/healthz?now", "Host: localhost:7412\r\n"), 200);
    assert_string_equal(body(), "ok\n");
    assert_int_equal(get("/src/index.js", ""), 200);
    assert_contains(response, "Content-Type: text/javascript");
    char *source = file_contents(ISOBAKE_SOURCE_DIR "/client_proto/web/src/index.js", NULL);
    assert_string_equal(body(), source);
    free(source);
    assert_int_equal(status_of("HEAD /src/index.js HTTP/1.0\r\n\r\n"), 200);
    assert_string_equal(body(), "");

    const char *const others[] = {"/src",
                                  "/src/",
                                  "/src/../eslint.config.js",
                                  "/package.json",
                                  "/%",
                                  "/src/%2e%2e/package.json",
                                  "//src/index.js",
                                  "/../README.md",
                                  "/msgpack/index.d.ts"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_int_equal(get(others[i], ""), 404);
    assert_int_equal(status_of("DELETE /healthz HTTP/1.1\r\n\r\n"), 405);
    assert_int_equal(status_of("\r\n\r\n"), 400);
    assert_int_equal(get("/healthz", "Host: a\r\nHost: b\r\n"), 400);
    assert_int_equal(get("/", "Upgrade: websocket\r\n"), 400);

    static char endless[40000] = "GET /";
    memset(endless + 5, 'a', sizeof endless - 6);
    assert_int_equal(status_of(endless), 431);
    assert_int_equal(get("/healthz", ""), 200);
    daemon_stop(&server);
}

#define HANDSHAKE                                                                                  \
    "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n"

static void heads_are_read_as_the_rfcs_have_it(void **state) {
    (void)state;
    daemon_start(&server, ARGUMENTS("--listen=ws://127.0.0.1:0"));
    assert_int_equal(get("/",
                         HANDSHAKE "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Protocol: chat\r\n"
                                   "Sec-WebSocket-Protocol: rep.sp.nanomsg.org\r\n"),
                     101);
    assert_int_equal(get("/", HANDSHAKE "Sec-WebSocket-Version: 8\r\n"), 400);
    assert_contains(response, "\r\nSec-WebSocket-Version: 13\r\n");

    assert_int_equal(get("http://localhost:7412/healthz?a=/b", "Host: other.test\r\n"), 200);
    assert_string_equal(body(), "ok\n");
    assert_int_equal(get("HTTP://localhost", ""), 200);
    assert_contains(response, "text/html");
    assert_int_equal(get("http://other.test/healthz", "Host: localhost\r\n"), 403);
    assert_int_equal(status_of("\r\nGET /healthz HTTP/1.1\nHost: localhost\n\n"), 200);

    const char *const malformed[] = {"Host : localhost\r\n", "Accept: a\r\n b\r\n", "Accept\r\n",
                                     "Origin: a\rSet-Cookie: b\r\n", "Host:\r\nHost: a\r\n"};
    for (size_t i = 0; i < COUNT_OF(malformed); i++)
        assert_int_equal(get("/healthz", malformed[i]), 400);

    /* The body is not taken for a second request. */
    assert_int_equal(
        status_of("GET /healthz HTTP/1.1\r\nConnection: keep-alive\r\nContent-Length: 19"
                  "\r\n\r\nGET /x HTTP/1.1\r\n\r\n"),
        200);
    assert_string_equal(body(), "ok\n");
    daemon_stop(&server);
}

static void assert_closed_with(const char *frame, size_t size, int code, const char *reason) {
    struct raw_client client = raw_open(server.url);
    uint8_t header[2], payload[126] = {0};
    assert_true(raw_write(&client, frame, size) && raw_read(&client, header, sizeof header));
    assert_int_equal(header[0], 0x88);
    assert_in_range(header[1], 2, sizeof payload - 1);
    assert_true(raw_read(&client, payload, header[1]));
    assert_int_equal(payload[0] << 8 | payload[1], code);
    assert_contains((const char *)payload + 2, reason);
    raw_await_close(&client);
}

#define FRAME(bytes) bytes, sizeof(bytes) - 1
#define MASK "\0\0\0\0"

static void a_close_frame_says_what_was_wrong(void **state) {
    (void)state;
    daemon_start(&server, ARGUMENTS("--listen=ws://127.0.0.1:0"));
    assert_closed_with(FRAME("\x81\x82" MASK "{}"), 1003, "binary");
    assert_closed_with(FRAME("\x82\x02{}"), 1002, "unmasked");
    assert_closed_with(FRAME("\x80\x80" MASK), 1002, "opcode");
    assert_closed_with(FRAME("\x82\x82" MASK "{}"), 1002, "request id");
    assert_closed_with(FRAME("\x82\xff\0\0\1\0\0\0\0\0" MASK), 1009, "limit");
    assert_closed_with(FRAME("\x88\x82" MASK "\x03\xed"), 1002, "status code");
    assert_closed_with(FRAME("\x88\x83" MASK "\x03\xe8\xff"), 1007, "UTF-8");
    assert_closed_with(FRAME("\x88\x85" MASK "\x03\xe8"
                             "bye"),
                       1000, "bye");
    daemon_stop(&server);
}

static void a_token_guards_the_metrics(void **state) {
    (void)state;
    daemon_start(&server, ARGUMENTS("--listen=ws://127.0.0.1:0", "--token-file",
                                    write_file("token", "open-sesame-1234567890\n")));
    assert_int_equal(get("/metrics", ""), 401);
    assert_int_equal(get("/metrics", "Authorization: Bearer open-sesame\r\n"), 401);
    assert_int_equal(get("/metrics", "Authorization: Bearer open-sesame-1234567890\r\n"), 200);
    assert_int_equal(get("/healthz", "Host: render.test\r\n"), 200);
    assert_int_equal(upgrade("render.test", "https://render.test"), 101);
    assert_int_equal(upgrade("render.test", "https://other.test"), 403);
    daemon_stop(&server);
}

static void scrape_after_some_work(void) {
    struct peer peer;
    daemon_start(&server, ARGUMENTS("--listen=ws://127.0.0.1:0"));
    peer_connect(&peer, server.url);
    peer_put_map(&peer, "a\\\"} 1 \\\\ \\né", 1, 1, (uint8_t[]){1}, "'biome': 1");
    peer_call(&peer,
              "{'op': 'frame', 'map': 'demo', 'camera': {'x': 60, 'y': 45}, 'wait_ms': 30000}");
    peer_try(&peer, "{'op': 'frame', 'map': 'absent'}");
    assert_int_equal(get("/metrics", ""), 200);
    peer_finish(&peer);
    daemon_stop(&server);
}

static void metrics_count_the_work_and_keep_names_as_text(void **state) {
    (void)state;
    scrape_after_some_work();
    assert_contains(body(), "\nisobake_requests_total 3\n");
    assert_contains(body(), "\nisobake_request_duration_seconds_bucket{le=\"+Inf\"} 3\n");
    assert_contains(body(), "\nisobake_errors_total{error=\"unknown_map\"} 1\n");
    assert_contains(body(), "\nisobake_clients 1\n");
    assert_contains(body(), "\nisobake_map_bytes{map=\"a\\\"} 1 \\\\ \\né\"} ");
    assert_null(strstr(body(), "\nisobake_bake_duration_seconds_count 0\n"));
    assert_null(strstr(body(), "\nisobake_cache_bytes 0\n"));
}

static void promtool_accepts_the_metrics(void **state) {
    (void)state;
    scrape_after_some_work();
    struct outcome outcome;
    program_run(&outcome, ARGUMENTS("sh", "-c", "promtool check metrics <\"$0\"",
                                    write_file("metrics", body())));
    if (outcome.status == 127)
        skip();
    assert_string_equal(outcome.err, "");
    assert_int_equal(outcome.status, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_own_and_allowed_origins_may_connect),
        cmocka_unit_test(it_serves_its_own_files_and_nothing_else),
        cmocka_unit_test(heads_are_read_as_the_rfcs_have_it),
        cmocka_unit_test(a_close_frame_says_what_was_wrong),
        cmocka_unit_test(a_token_guards_the_metrics),
        cmocka_unit_test(metrics_count_the_work_and_keep_names_as_text),
        cmocka_unit_test(promtool_accepts_the_metrics),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
