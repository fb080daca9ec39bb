/* Builds one msgpack message in a buffer that is reused from message to message.
 *
 * Every value takes a key: a name inside a map, null anywhere else. Maps and arrays count their own
 * members. Running out of memory sets `failed`, so a caller checks once, at the end. */
#pragma once

#include "base/text.h"
#include "wire/protocol.h"

#include <stdint.h>

/* Zero it to start. */
struct wire_writer {
    uint8_t *bytes;
    size_t size, capacity;
    bool failed;
    int depth;
    struct {
        size_t header;
        uint32_t members;
    } open[PROTOCOL_MAX_DEPTH];
};

void wire_writer_reset(struct wire_writer *writer);
void wire_writer_finish(struct wire_writer *writer);

void wire_open_map(struct wire_writer *writer, const char *key);
void wire_open_array(struct wire_writer *writer, const char *key);
void wire_close(struct wire_writer *writer);

void wire_put_nil(struct wire_writer *writer, const char *key);
void wire_put_bool(struct wire_writer *writer, const char *key, bool value);
void wire_put_int(struct wire_writer *writer, const char *key, int64_t value);
void wire_put_double(struct wire_writer *writer, const char *key, double value);
void wire_put_pair(struct wire_writer *writer, const char *key, int64_t x, int64_t y);

/* Bytes that are not UTF-8 become '?', in keys too. */
void wire_put_text(struct wire_writer *writer, const char *key, struct text value);
void wire_put_string(struct wire_writer *writer, const char *key, const char *value);

void wire_put_bin(struct wire_writer *writer, const char *key, const void *bytes, size_t size);

/* Only the header of a bin: whoever sends the message splices its bytes in at `writer->size`. */
void wire_put_bin_header(struct wire_writer *writer, const char *key, size_t size);

/* Adds `count` members to the open map or array from bytes that are msgpack already. */
void wire_put_members(struct wire_writer *writer, uint32_t count, const void *bytes, size_t size);
