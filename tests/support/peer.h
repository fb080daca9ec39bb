/* A bare client for tests, of a real daemon or of a local service. Whatever goes wrong with the
 * connection or with a reply's shape fails the test.
 *
 * Requests are JSON with printf's formats, and ' stands for ". */
#pragma once

#include "engine/map/image.h"
#include "support/local.h"
#include "wire/reader.h"
#include "wire/writer.h"

#include <nng/nng.h>

struct peer {
    struct local *local; /* null for a real daemon */
    void *client;
    struct exchange exchange;
    nng_socket socket;
    nng_msg *message;

    struct wire_writer request;
    struct wire_parser parser;
};

void peer_connect(struct peer *peer, const char *url);
void peer_join(struct peer *peer, struct local *local);
void peer_finish(struct peer *peer);

#define PEER_FORMAT(at) __attribute__((format(printf, at, (at) + 1)))

/* A reply lasts until the peer's next request. peer_call() insists that it is `ok`. */
const wire_value *peer_try(struct peer *peer, const char *format, ...) PEER_FORMAT(2);
const wire_value *peer_call(struct peer *peer, const char *format, ...) PEER_FORMAT(2);

/* In steps: write a request and leave it open, add to it, close and send it, await the reply. */
struct wire_writer *peer_begin(struct peer *peer, const char *format, ...) PEER_FORMAT(2);
void peer_post(struct peer *peer);
const wire_value *peer_await(struct peer *peer);

/* peer_begin() for a request of any length. It changes the quotes in `json`. */
void peer_begin_long(struct peer *peer, char *json);

/* peer_post() and peer_await() at once. */
const wire_value *peer_send(struct peer *peer);
const wire_value *peer_send_bytes(struct peer *peer, const void *bytes, size_t size);

/* `fields` are the rest of the request, such as "'biome': 1". */
void peer_put_map(struct peer *peer, const char *name, int width, int height, const uint8_t *tiles,
                  const char *fields);

int64_t peer_stat(struct peer *peer, const char *name);

/* Asks for `render` as raw pixels, and copies them for the caller to finish. */
struct image peer_render(struct peer *peer, const char *format, ...) PEER_FORMAT(2);

/* Members of a reply, which must be there. */
int64_t field_int(const wire_value *map, const char *key);
double field_double(const wire_value *map, const char *key);
bool field_bool(const wire_value *map, const char *key);
struct text field_text(const wire_value *map, const char *key); /* a string or a bin */
struct wire_list field_list(const wire_value *map, const char *key);

const wire_value *assert_succeeded(const wire_value *reply);

/* That the reply is this error, with `cause` in its message. */
void assert_refused(const wire_value *reply, const char *error, const char *cause);
