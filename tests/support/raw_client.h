/* A client that writes nng's wire formats by hand, so that it can break any of their rules.
 * Every wait has a deadline, and fails the test when that passes. */
#pragma once

#include "daemon/net/address.h"

enum { RAW_DEADLINE_MS = 60000 };

struct raw_client {
    int socket;
    enum scheme scheme;
};

/* Connects and says nothing. */
struct raw_client raw_connect(const char *url);

/* What a client of this kind says first. */
size_t raw_greeting(enum scheme scheme, const char **bytes);

/* Sends the greeting, and reads the listener's. */
void raw_greet(const struct raw_client *client);

/* Connects and greets. */
struct raw_client raw_open(const char *url);
void raw_close(struct raw_client *client);

/* Each is false if the connection ends first. */
bool raw_write(const struct raw_client *client, const void *bytes, size_t size);
bool raw_read(const struct raw_client *client, void *bytes, size_t size);

/* Writes what goes before a request of `size` bytes, and returns its length. */
size_t raw_envelope(enum scheme scheme, uint8_t envelope[32], uint32_t id, uint64_t size);

bool raw_declare(const struct raw_client *client, uint32_t id, uint64_t size);
bool raw_send(const struct raw_client *client, uint32_t id, const void *body, size_t size);

struct raw_reply {
    uint32_t id;
    size_t size;
    uint8_t *body; /* terminated; the caller frees it */
};

struct raw_reply raw_receive(const struct raw_client *client);

/* Sends the same request up to `count` times without reading, until the socket stays full or is
 * closed. Returns how many went. */
size_t raw_flood(const struct raw_client *client, const void *body, size_t size, size_t count);

/* Reads and discards until the listener closes the connection, and closes this end. */
void raw_await_close(struct raw_client *client);

/* Sends one HTTP head to a ws:// URL. Returns the whole response, or only its head if that grants
 * a WebSocket. The caller frees it. */
char *raw_http(const char *url, const char *head);
