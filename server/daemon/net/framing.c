#include "daemon/net/framing.h"

#include "base/text.h"

#include <string.h>

enum {
    IPC_MESSAGE = 1,
    TCP_HEADER_BYTES = 8,
    IPC_HEADER_BYTES = 1 + TCP_HEADER_BYTES,

    /* A WebSocket frame's first byte, and its second. See RFC 6455, section 5.2. */
    FINAL = 0x80,
    RESERVED = 0x70,
    OPCODE = 0x0f,
    CONTROL = 0x08,
    MASKED = 0x80,
    LENGTH = 0x7f,
    LENGTH_IN_2_BYTES = 126,
    LENGTH_IN_8_BYTES = 127,
    MASK_BYTES = 4,
};

static uint64_t read_big_endian(const uint8_t *bytes, size_t size) {
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value = value << 8 | bytes[i];
    return value;
}

static void write_big_endian(uint8_t *bytes, size_t size, uint64_t value) {
    for (; size--; value >>= 8)
        bytes[size] = (uint8_t)value;
}

static size_t at_most(size_t size, uint64_t limit) {
    return size < limit ? size : (size_t)limit;
}

static size_t gather_header(struct framing *framing, size_t wanted, const uint8_t *bytes,
                            size_t size) {
    size_t used = at_most(size, wanted - framing->header_size);
    memcpy(framing->header + framing->header_size, bytes, used);
    framing->header_size += used;
    return used;
}

size_t route_size(const uint8_t *message, size_t size) {
    for (size_t end = 4; end <= size && end <= MAX_ROUTE_BYTES; end += 4)
        if (message[end - 4] & 0x80)
            return end;
    return 0;
}

size_t ipc_header(uint8_t header[MAX_HEADER_BYTES], uint64_t size) {
    header[0] = IPC_MESSAGE;
    write_big_endian(header + 1, TCP_HEADER_BYTES, size);
    return IPC_HEADER_BYTES;
}

/* ipc and tcp differ only in a byte before the length. */
static size_t sp_parse(size_t header_size, struct framing *framing, uint8_t *bytes, size_t size,
                       struct fragment *fragment) {
    *fragment = (struct fragment){.kind = FRAGMENT_NONE};
    if (framing->remaining) {
        size_t used = at_most(size, framing->remaining);
        framing->remaining -= used;
        *fragment = (struct fragment){FRAGMENT_MESSAGE, bytes, used, .last = !framing->remaining};
        return used;
    }

    size_t wanted = framing->greeted ? header_size : SP_GREETING_BYTES;
    size_t used = gather_header(framing, wanted, bytes, size);
    if (framing->header_size < wanted)
        return used;
    framing->header_size = 0;
    if (!framing->greeted) {
        framing->greeted = true;
        *fragment = (struct fragment){FRAGMENT_MESSAGE, framing->header, wanted, .last = true};
    } else if (header_size == TCP_HEADER_BYTES || framing->header[0] == IPC_MESSAGE) {
        framing->remaining =
            read_big_endian(framing->header + header_size - TCP_HEADER_BYTES, TCP_HEADER_BYTES);
        *fragment = (struct fragment){FRAGMENT_MESSAGE, bytes, 0, .last = !framing->remaining};
    } else {
        fragment->kind = FRAGMENT_INVALID;
    }
    return used;
}

size_t ipc_parse(struct framing *framing, uint8_t *bytes, size_t size, struct fragment *fragment) {
    return sp_parse(IPC_HEADER_BYTES, framing, bytes, size, fragment);
}

size_t tcp_parse(struct framing *framing, uint8_t *bytes, size_t size, struct fragment *fragment) {
    return sp_parse(TCP_HEADER_BYTES, framing, bytes, size, fragment);
}

size_t websocket_header(uint8_t header[MAX_HEADER_BYTES], enum websocket_opcode opcode,
                        uint64_t size) {
    size_t extra = size < LENGTH_IN_2_BYTES ? 0 : size <= UINT16_MAX ? 2 : 8;
    header[0] = FINAL | opcode;
    header[1] = extra == 0 ? (uint8_t)size : extra == 2 ? LENGTH_IN_2_BYTES : LENGTH_IN_8_BYTES;
    write_big_endian(header + 2, extra, size);
    return 2 + extra;
}

/* An HTTP head ends with an empty line. */
static size_t parse_head(struct framing *framing, const uint8_t *bytes, size_t size,
                         struct fragment *fragment) {
    size_t used = 0;
    while (used < size && !framing->greeted) {
        uint8_t byte = bytes[used++];
        framing->greeted = byte == '\n' && framing->at_line_start;
        if (byte != '\r')
            framing->at_line_start = byte == '\n' && !framing->greeted;
    }
    *fragment = (struct fragment){FRAGMENT_MESSAGE, bytes, used, .last = framing->greeted};
    return used;
}

static size_t length_bytes(const uint8_t *header) {
    int length = header[1] & LENGTH;
    return length == LENGTH_IN_8_BYTES ? 8 : length == LENGTH_IN_2_BYTES ? 2 : 0;
}

static size_t frame_header_size(const struct framing *framing) {
    return framing->header_size < 2 ? 2 : 2 + length_bytes(framing->header) + MASK_BYTES;
}

/* Judges a frame by its first two bytes. The result is FRAGMENT_NONE if it is allowed. */
static struct fragment check_frame(const struct framing *framing) {
    const uint8_t *header = framing->header;
    int opcode = header[0] & OPCODE;
    int data_opcode = framing->inside_message ? WEBSOCKET_CONTINUATION : WEBSOCKET_BINARY;
    if (header[0] & RESERVED || !(header[1] & MASKED))
        return CLOSE_REASON(CLOSE_PROTOCOL_ERROR, "a frame is unmasked, or has a reserved bit");
    if (opcode == WEBSOCKET_TEXT && !framing->inside_message)
        return CLOSE_REASON(CLOSE_UNSUPPORTED_DATA, "requests must be binary messages, not text");
    if (opcode & CONTROL ? opcode > WEBSOCKET_PONG : opcode != data_opcode)
        return CLOSE_REASON(CLOSE_PROTOCOL_ERROR, "a frame has an unexpected opcode");
    if (opcode & CONTROL && (!(header[0] & FINAL) || length_bytes(header)))
        return CLOSE_REASON(CLOSE_PROTOCOL_ERROR, "a control frame is fragmented or too long");
    return (struct fragment){.kind = FRAGMENT_NONE};
}

/* A Close frame is sent back as it came, so it must be one that may be sent. */
static struct fragment check_close(struct fragment close) {
    if (!close.size)
        return close;
    uint64_t code = close.size >= 2 ? read_big_endian(close.bytes, 2) : 0;
    if (!(code >= 1000 && code <= 1003) && !(code >= 1007 && code <= 1014) &&
        !(code >= 3000 && code <= 4999))
        return CLOSE_REASON(CLOSE_PROTOCOL_ERROR, "the Close frame has no valid status code");
    struct text reason = {(const char *)close.bytes + 2, close.size - 2};
    return text_valid_prefix(reason) == reason.size
               ? close
               : CLOSE_REASON(CLOSE_INVALID_TEXT, "the Close frame's reason is not UTF-8");
}

static void unmask(const struct framing *framing, uint8_t *bytes, size_t size) {
    const uint8_t *key = framing->header + framing->header_size - MASK_BYTES;
    uint8_t mask[8];
    for (size_t i = 0; i < sizeof mask; i++)
        mask[i] = key[(framing->offset + i) % MASK_BYTES];
    size_t at = 0;
    for (; at + sizeof mask <= size; at += sizeof mask)
        for (size_t i = 0; i < sizeof mask; i++)
            bytes[at + i] ^= mask[i];
    for (; at < size; at++)
        bytes[at] ^= mask[at % sizeof mask];
}

static size_t parse_payload(struct framing *framing, uint8_t *bytes, size_t size,
                            struct fragment *fragment) {
    int opcode = framing->header[0] & OPCODE;
    size_t used = at_most(size, framing->remaining);
    unmask(framing, bytes, used);
    if (opcode & CONTROL)
        memcpy(framing->control + framing->offset, bytes, used);
    framing->offset += used;
    framing->remaining -= used;
    bool ended = !framing->remaining;
    if (ended)
        framing->header_size = 0;

    if (!(opcode & CONTROL)) {
        *fragment =
            (struct fragment){FRAGMENT_MESSAGE, bytes, used, ended && framing->header[0] & FINAL};
        framing->inside_message = !fragment->last;
    } else if (ended && opcode != WEBSOCKET_PONG) {
        *fragment = (struct fragment){opcode == WEBSOCKET_PING ? FRAGMENT_PING : FRAGMENT_CLOSE,
                                      framing->control, (size_t)framing->offset, .last = true};
        if (opcode == WEBSOCKET_CLOSE)
            *fragment = check_close(*fragment);
    }
    return used;
}

size_t websocket_parse(struct framing *framing, uint8_t *bytes, size_t size,
                       struct fragment *fragment) {
    *fragment = (struct fragment){.kind = FRAGMENT_NONE};
    if (!framing->greeted)
        return parse_head(framing, bytes, size, fragment);
    if (framing->remaining)
        return parse_payload(framing, bytes, size, fragment);

    size_t used = gather_header(framing, frame_header_size(framing), bytes, size);
    if (framing->header_size >= 2)
        *fragment = check_frame(framing);
    if (fragment->kind == FRAGMENT_NONE && framing->header_size == frame_header_size(framing)) {
        size_t extra = length_bytes(framing->header);
        framing->remaining = extra ? read_big_endian(framing->header + 2, extra)
                                   : (uint64_t)(framing->header[1] & LENGTH);
        framing->offset = 0;
        parse_payload(framing, bytes + used, 0, fragment);
    }
    return used;
}
