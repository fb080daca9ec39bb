/* Cuts a stream of bytes into messages, in nng's ipc or tcp format or as a WebSocket. It does no
 * I/O and allocates nothing, and the stream may be split anywhere.
 *
 * A stream's first message is its greeting: 8 bytes on ipc and tcp, and the head of an HTTP request
 * on a WebSocket. Clearing `greeted` makes the parser expect another. Every later message is a
 * route followed by a request. The route is nng's list of 4-byte ids, which the reply must repeat.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    SP_GREETING_BYTES = 8,
    MAX_HEADER_BYTES = 14,
    MAX_CONTROL_BYTES = 125,
    MAX_ROUTE_BYTES = 16 * 4,
};

/* The parser's state for one connection. Zero it to start. */
struct framing {
    bool greeted;
    uint8_t header[MAX_HEADER_BYTES];
    size_t header_size;
    uint64_t remaining; /* bytes still to come of the current payload */

    /* WebSockets only */
    bool at_line_start, inside_message;
    uint64_t offset;
    uint8_t control[MAX_CONTROL_BYTES];
};

/* What one call of a parser found. */
struct fragment {
    enum {
        FRAGMENT_NONE,
        FRAGMENT_MESSAGE, /* the next bytes of a message, perhaps none */
        FRAGMENT_PING,
        FRAGMENT_CLOSE,
        FRAGMENT_INVALID, /* the stream cannot go on; on a WebSocket, the bytes say why */
    } kind;
    const uint8_t *bytes;
    size_t size;
    bool last; /* it ends its message */
};

/* The payload of a Close frame: a status code of RFC 6455, section 7.4.1, and a reason. */
#define CLOSE_REASON(code, text)                                                                   \
    ((struct fragment){FRAGMENT_INVALID, (const uint8_t *)code text, sizeof(code text) - 1, true})
#define CLOSE_PROTOCOL_ERROR "\x03\xea" /* 1002 */
#define CLOSE_UNSUPPORTED_DATA "\x03\xeb"
#define CLOSE_INVALID_TEXT "\x03\xef"
#define CLOSE_TOO_BIG "\x03\xf1"

/* Each parses at most one fragment, and returns how many bytes it used, which is at least one.
 * `size` must not be 0. A WebSocket's bytes are unmasked in place. */
size_t ipc_parse(struct framing *framing, uint8_t *bytes, size_t size, struct fragment *fragment);
size_t tcp_parse(struct framing *framing, uint8_t *bytes, size_t size, struct fragment *fragment);
size_t websocket_parse(struct framing *framing, uint8_t *bytes, size_t size,
                       struct fragment *fragment);

enum websocket_opcode {
    WEBSOCKET_CONTINUATION = 0,
    WEBSOCKET_TEXT = 1,
    WEBSOCKET_BINARY = 2,
    WEBSOCKET_CLOSE = 8,
    WEBSOCKET_PING = 9,
    WEBSOCKET_PONG = 10
};

/* Each writes the header for a payload of `size` bytes, and returns its length. */
size_t ipc_header(uint8_t header[MAX_HEADER_BYTES], uint64_t size);
size_t websocket_header(uint8_t header[MAX_HEADER_BYTES], enum websocket_opcode opcode,
                        uint64_t size);

/* The length of the route that starts a message, or 0 if it is cut short or too long. */
size_t route_size(const uint8_t *message, size_t size);
