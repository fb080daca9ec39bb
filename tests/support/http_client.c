#include "support/http_client.h"

#include "support/testing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void http_client_init(struct http_client *client, const char *url) {
    *client = (struct http_client){.raw = raw_connect(url)};
}

void http_client_finish(struct http_client *client) {
    raw_close(&client->raw);
    free(client->body);
}

const char *http_header(struct http_client *client, const char *name) {
    char start[80];
    int length = snprintf(start, sizeof start, "\r\n%s: ", name);
    const char *found = strstr(client->head, start), *value = found ? found + length : "";
    snprintf(client->header, sizeof client->header, "%.*s", (int)strcspn(value, "\r"), value);
    return client->header;
}

int http_receive(struct http_client *client) {
    size_t size = 0;
    while (size < 4 || memcmp(client->head + size - 4, "\r\n\r\n", 4)) {
        assert_true(size + 1 < sizeof client->head);
        assert_true(raw_read(&client->raw, client->head + size++, 1));
    }
    client->head[size] = '\0';
    client->status = (int)strtol(client->head + strlen("HTTP/1.1"), NULL, 10);
    client->size = strtoul(http_header(client, "Content-Length"), NULL, 10);
    free(client->body);
    client->body = calloc(1, client->size + 1);
    assert_true(client->body && raw_read(&client->raw, client->body, client->size));
    return client->status;
}

int http_get(struct http_client *client, const char *headers, const char *target_format, ...) {
    char target[1024], head[2048];
    va_list arguments;
    va_start(arguments, target_format);
    vsnprintf(target, sizeof target, target_format, arguments);
    va_end(arguments);
    snprintf(head, sizeof head, "GET %s HTTP/1.1\r\nHost: localhost\r\n%s\r\n", target, headers);
    assert_true(raw_write(&client->raw, head, strlen(head)));
    return http_receive(client);
}
