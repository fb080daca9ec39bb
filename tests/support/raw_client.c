#include "support/raw_client.h"

#include "support/testing.h"

#include <endian.h>
#include <errno.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct raw_client raw_connect(const char *url) {
    struct address address;
    struct fault fault;
    assert_ok(address_parse(&address, url, &fault), fault);
    int fd = socket(address.socket.any.sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0), on = 1;
    assert_true(fd >= 0);
    if (address.scheme != SCHEME_IPC)
        setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    if (connect(fd, &address.socket.any, address.socket_size) != 0)
        fail_msg("cannot connect to %s: %s", url, strerror(errno));
    /* Only now, since connect() with a timeout could be interrupted too: see moved(). */
    struct timeval deadline = {.tv_sec = RAW_DEADLINE_MS / 1000};
    setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &deadline, sizeof deadline);
    setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &deadline, sizeof deadline);
    return (struct raw_client){fd, address.scheme};
}

void raw_close(struct raw_client *client) {
    close(client->socket);
    client->socket = -1;
}

/* A call on a socket with a timeout is never restarted, and a recent libuv interrupts the thread
 * that made a loop, some time after the loop is closed. Hence TEMP_FAILURE_RETRY below. */
static bool moved(ssize_t result) {
    if (result < 0 && errno == EAGAIN)
        fail_msg("the listener did nothing for %d ms", RAW_DEADLINE_MS);
    return result > 0;
}

bool raw_write(const struct raw_client *client, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t sent = TEMP_FAILURE_RETRY(
            send(client->socket, (const char *)bytes + done, size - done, MSG_NOSIGNAL));
        if (!moved(sent))
            return false;
        done += (size_t)sent;
    }
    return true;
}

bool raw_read(const struct raw_client *client, void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t got =
            TEMP_FAILURE_RETRY(recv(client->socket, (char *)bytes + done, size - done, 0));
        if (!moved(got))
            return false;
        done += (size_t)got;
    }
    return true;
}

size_t raw_greeting(enum scheme scheme, const char **bytes) {
    static const char upgrade[] = "GET / HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\n"
                                  "Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
                                  "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n"
                                  "Sec-WebSocket-Protocol: rep.sp.nanomsg.org\r\n\r\n";
    *bytes = scheme == SCHEME_WS ? upgrade : "\0SP\0\0\x30\0\0";
    return scheme == SCHEME_WS ? strlen(upgrade) : 8;
}

static size_t read_head(const struct raw_client *client, char *head, size_t capacity) {
    size_t size = 0;
    head[0] = '\0';
    while (size + 1 < capacity && !strstr(head, "\r\n\r\n") && raw_read(client, head + size, 1))
        head[++size] = '\0';
    return size;
}

void raw_greet(const struct raw_client *client) {
    const char *greeting;
    size_t size = raw_greeting(client->scheme, &greeting);
    assert_true(raw_write(client, greeting, size));
    char answer[512];
    if (client->scheme == SCHEME_WS) {
        read_head(client, answer, sizeof answer);
        assert_contains(answer, "Sec-WebSocket-Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=\r\n");
    } else {
        assert_true(raw_read(client, answer, 8));
        assert_memory_equal(answer, "\0SP\0\0\x31\0\0", 8);
    }
}

struct raw_client raw_open(const char *url) {
    struct raw_client client = raw_connect(url);
    raw_greet(&client);
    return client;
}

size_t raw_envelope(enum scheme scheme, uint8_t envelope[32], uint32_t id, uint64_t size) {
    uint64_t length = htobe64(size + sizeof id);
    uint32_t route = htobe32(id | 1u << 31), no_mask = 0;
    uint8_t *at = envelope;
    if (scheme == SCHEME_IPC)
        *at++ = 1;
    if (scheme == SCHEME_WS)
        at = mempcpy(at, "\x82\xff", 2);
    at = mempcpy(at, &length, sizeof length);
    if (scheme == SCHEME_WS)
        at = mempcpy(at, &no_mask, sizeof no_mask);
    at = mempcpy(at, &route, sizeof route);
    return (size_t)(at - envelope);
}

bool raw_declare(const struct raw_client *client, uint32_t id, uint64_t size) {
    uint8_t envelope[32];
    return raw_write(client, envelope, raw_envelope(client->scheme, envelope, id, size));
}

bool raw_send(const struct raw_client *client, uint32_t id, const void *body, size_t size) {
    return raw_declare(client, id, size) && raw_write(client, body, size);
}

static bool read_number(const struct raw_client *client, size_t size, uint64_t *number) {
    uint64_t big = 0;
    bool read = raw_read(client, (char *)&big + sizeof big - size, size);
    *number = be64toh(big);
    return read;
}

/* Reads a header, and says whether more frames of this message follow. */
static bool read_header(const struct raw_client *client, bool first, uint64_t *length) {
    uint64_t kind = 0;
    assert_true(client->scheme == SCHEME_TCP || read_number(client, 1, &kind));
    if (client->scheme != SCHEME_WS) {
        assert_int_equal(kind, client->scheme == SCHEME_IPC);
        assert_true(read_number(client, 8, length));
        return false;
    }
    assert_int_equal(kind & 0x7f, first ? 2 : 0);
    assert_true(read_number(client, 1, length) &&
                (*length < 126 || read_number(client, *length == 126 ? 2 : 8, length)));
    return !(kind & 0x80);
}

struct raw_reply raw_receive(const struct raw_client *client) {
    uint64_t length = 0, route;
    bool more = read_header(client, true, &length);
    assert_true(read_number(client, 4, &route));
    struct raw_reply reply = {.id = route & INT32_MAX};
    for (length -= 4;; more = read_header(client, false, &length)) {
        uint8_t *body = realloc(reply.body, reply.size + length + 1);
        assert_true(body && raw_read(client, body + reply.size, length));
        reply.body = body;
        reply.size += length;
        reply.body[reply.size] = '\0';
        if (!more)
            return reply;
    }
}

size_t raw_flood(const struct raw_client *client, const void *body, size_t size, size_t count) {
    uint8_t request[1024];
    size_t envelope = raw_envelope(client->scheme, request, 1, size), sent = 0;
    assert_true(envelope + size <= sizeof request);
    memcpy(request + envelope, body, size);
    struct pollfd room = {.fd = client->socket, .events = POLLOUT};
    while (sent < count && TEMP_FAILURE_RETRY(poll(&room, 1, 50)) == 1 &&
           raw_write(client, request, envelope + size))
        sent++;
    return sent;
}

void raw_await_close(struct raw_client *client) {
    char ignored[4096];
    while (raw_read(client, ignored, sizeof ignored))
        continue;
    raw_close(client);
}

char *raw_http(const char *url, const char *head) {
    enum { CAPACITY = 1 << 20 };
    struct raw_client client = raw_connect(url);
    char *response = calloc(1, CAPACITY);
    assert_non_null(response);
    raw_write(&client, head, strlen(head));
    size_t size = read_head(&client, response, CAPACITY);
    if (!strstr(response, " 101 "))
        raw_read(&client, response + size, CAPACITY - 1 - size);
    raw_close(&client);
    return response;
}
