/* HTTP requests on one connection that stays open. A malformed response fails the test. */
#pragma once

#include "support/raw_client.h"

struct http_client {
    struct raw_client raw;
    int status;
    char head[2048]; /* terminated, as is the body */
    char *body;
    size_t size;
    char header[512];
};

void http_client_init(struct http_client *client, const char *url);
void http_client_finish(struct http_client *client);

/* `headers` are whole lines. Both return the status. */
int http_get(struct http_client *client, const char *headers, const char *target_format, ...)
    __attribute__((format(printf, 3, 4)));
int http_receive(struct http_client *client);

/* A header of the last response, until the next call. Empty if it has none. */
const char *http_header(struct http_client *client, const char *name);
