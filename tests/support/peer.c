#include "support/peer.h"

#include "cli/json_message.h"
#include "support/testing.h"

#include <nng/protocol/reqrep0/req.h>

enum { PATIENCE_MS = 120000 };

void peer_connect(struct peer *peer, const char *url) {
    *peer = (struct peer){0};
    assert_int_equal(nng_req0_open(&peer->socket), 0);
    nng_socket_set_ms(peer->socket, NNG_OPT_RECVTIMEO, PATIENCE_MS);
    nng_socket_set_ms(peer->socket, NNG_OPT_SENDTIMEO, PATIENCE_MS);
    nng_socket_set_size(peer->socket, NNG_OPT_RECVMAXSZ, 0);
    assert_int_equal(nng_dial(peer->socket, url, NULL, 0), 0);
}

void peer_join(struct peer *peer, struct local *local) {
    *peer = (struct peer){.local = local, .client = local_join(local)};
    assert_non_null(peer->client);
}

void peer_finish(struct peer *peer) {
    if (peer->local)
        local_leave(peer->local, peer->client);
    else
        nng_close(peer->socket);
    if (peer->message)
        nng_msg_free(peer->message);
    exchange_finish(&peer->exchange);
    wire_writer_finish(&peer->request);
    wire_parser_finish(&peer->parser);
}

void peer_begin_long(struct peer *peer, char *json) {
    struct fault fault;
    for (char *quote = json; (quote = strchr(quote, '\''));)
        *quote = '"';
    wire_writer_reset(&peer->request);
    assert_ok(json_to_message(text_of(json), &peer->request, &fault), fault);
    peer->request.depth = 1; /* the writer still knows the map's header and count */
}

__attribute__((format(printf, 2, 0))) static void begin(struct peer *peer, const char *format,
                                                        va_list arguments) {
    char json[8192];
    assert_in_range(vsnprintf(json, sizeof json, format, arguments), 2, sizeof json - 1);
    peer_begin_long(peer, json);
}

#define BEGIN(peer, format)                                                                        \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        begin(peer, format, arguments);                                                            \
        va_end(arguments);                                                                         \
    } while (0)

struct wire_writer *peer_begin(struct peer *peer, const char *format, ...) {
    BEGIN(peer, format);
    return &peer->request;
}

static void post_bytes(struct peer *peer, const void *bytes, size_t size) {
    if (peer->local)
        local_send(peer->local, peer->client, &peer->exchange, bytes, size);
    else
        assert_int_equal(nng_send(peer->socket, (void *)bytes, size, 0), 0);
}

void peer_post(struct peer *peer) {
    wire_close(&peer->request);
    assert_false(peer->request.failed);
    post_bytes(peer, peer->request.bytes, peer->request.size);
}

const wire_value *peer_await(struct peer *peer) {
    struct fault fault;
    const wire_value *reply;
    if (peer->local) {
        local_await(peer->local, &peer->exchange);
        reply = wire_parse(&peer->parser, peer->exchange.bytes, peer->exchange.size, &fault);
    } else {
        if (peer->message)
            nng_msg_free(peer->message);
        peer->message = NULL;
        assert_int_equal(nng_recvmsg(peer->socket, &peer->message, 0), 0);
        reply = wire_parse(&peer->parser, nng_msg_body(peer->message), nng_msg_len(peer->message),
                           &fault);
    }
    assert_ok(reply, fault);
    assert_true(field_int(reply, "epoch") > 0);
    return reply;
}

const wire_value *peer_send(struct peer *peer) {
    peer_post(peer);
    return peer_await(peer);
}

const wire_value *peer_send_bytes(struct peer *peer, const void *bytes, size_t size) {
    post_bytes(peer, bytes, size);
    return peer_await(peer);
}

const wire_value *peer_try(struct peer *peer, const char *format, ...) {
    BEGIN(peer, format);
    return peer_send(peer);
}

const wire_value *peer_call(struct peer *peer, const char *format, ...) {
    BEGIN(peer, format);
    return assert_succeeded(peer_send(peer));
}

void peer_put_map(struct peer *peer, const char *name, int width, int height, const uint8_t *tiles,
                  const char *fields) {
    peer_begin(peer, "{'op': 'put_map', 'map': '%s', 'width': %d, 'height': %d, %s}", name, width,
               height, fields);
    wire_put_bin(&peer->request, "tiles", tiles, (size_t)width * (size_t)height);
    assert_succeeded(peer_send(peer));
}

int64_t peer_stat(struct peer *peer, const char *name) {
    return field_int(peer_call(peer, "{'op': 'stats'}"), name);
}

struct image peer_render(struct peer *peer, const char *format, ...) {
    BEGIN(peer, format);
    wire_put_string(&peer->request, "op", "render");
    const wire_value *reply = assert_succeeded(peer_send(peer));
    struct text pixels = field_text(reply, "pixels");
    struct image image;
    assert_true(image_init(&image, (int32_t)field_int(reply, "w"), (int32_t)field_int(reply, "h")));
    assert_int_equal(pixels.size, (size_t)image.w * (size_t)image.h * sizeof(uint32_t));
    memcpy(image.pixels, pixels.bytes, pixels.size);
    return image;
}

int64_t field_int(const wire_value *map, const char *key) {
    struct fault fault;
    int64_t value = 0;
    assert_ok(
        wire_as_int(wire_find(map, key), key, -MAX_SAFE_INTEGER, MAX_SAFE_INTEGER, &value, &fault),
        fault);
    return value;
}

double field_double(const wire_value *map, const char *key) {
    struct fault fault;
    double value = 0;
    assert_ok(wire_as_double(wire_find(map, key), key, &value, &fault), fault);
    return value;
}

bool field_bool(const wire_value *map, const char *key) {
    struct fault fault;
    bool value = false;
    assert_ok(wire_as_bool(wire_find(map, key), key, &value, &fault), fault);
    return value;
}

struct text field_text(const wire_value *map, const char *key) {
    struct fault fault;
    struct text value = text_of("");
    assert_ok(wire_as_bin(wire_find(map, key), key, &value, &fault) ||
                  wire_as_text(wire_find(map, key), key, &value, &fault),
              fault);
    return value;
}

struct wire_list field_list(const wire_value *map, const char *key) {
    struct fault fault;
    struct wire_list value = {0};
    assert_ok(wire_as_list(wire_find(map, key), key, &value, &fault), fault);
    return value;
}

const wire_value *assert_succeeded(const wire_value *reply) {
    if (!field_bool(reply, "ok")) {
        struct text message = field_text(reply, "message");
        fail_msg("the request failed: %.*s", (int)message.size, message.bytes);
    }
    return reply;
}

void assert_refused(const wire_value *reply, const char *error, const char *cause) {
    if (field_bool(reply, "ok"))
        fail_msg("the request succeeded, and should have failed over %s", cause);
    struct text word = field_text(reply, "error"), message = field_text(reply, "message");
    assert_int_equal(text_valid_prefix(message), message.size);
    if (!text_is(word, error) || !memmem(message.bytes, message.size, cause, strlen(cause)))
        fail_msg("expected %s over \"%s\", but got %.*s: %.*s", error, cause, TEXT_ARG(word),
                 (int)message.size, message.bytes);
}
