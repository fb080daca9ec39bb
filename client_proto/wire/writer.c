#include "wire/writer.h"

#include <msgpack.h>
#include <stdlib.h>

enum {
    SHORT_STRING = 0xa0,
    SHORT_STRING_BYTES = 31,
    MAP_32 = 0xdf,
    ARRAY_32 = 0xdd,
    INITIAL_CAPACITY = 1024
};

static bool grow(struct wire_writer *writer, size_t extra) {
    size_t capacity = writer->capacity ? writer->capacity * 2 : INITIAL_CAPACITY;
    if (capacity < writer->size + extra)
        capacity = writer->size + extra + INITIAL_CAPACITY;
    uint8_t *bytes = writer->failed ? NULL : realloc(writer->bytes, capacity);
    if (!bytes) {
        writer->failed = true;
        return false;
    }
    writer->bytes = bytes;
    writer->capacity = capacity;
    return true;
}

static inline int append(void *context, const char *bytes, size_t size) {
    struct wire_writer *writer = context;
    if (!size || (size > writer->capacity - writer->size && !grow(writer, size)))
        return 0;
    memcpy(writer->bytes + writer->size, bytes, size);
    writer->size += size;
    return 0;
}

/* Built at each use, so that the compiler sees through the callback. */
#define PACKER(writer) (&(msgpack_packer){writer, append})

static void pack_text(struct wire_writer *writer, struct text text) {
    msgpack_pack_str(PACKER(writer), text.size);
    while (text.size) {
        size_t valid = text_valid_prefix(text), taken = valid ? valid : 1;
        append(writer, valid ? text.bytes : "?", taken);
        text = (struct text){text.bytes + taken, text.size - taken};
    }
}

/* Keys are most of a reply, and nearly all are short and ASCII: those take one pass. */
static inline bool pack_plain_key(struct wire_writer *writer, const char *key) {
    if (writer->capacity - writer->size <= SHORT_STRING_BYTES + 1)
        return false;
    uint8_t *out = writer->bytes + writer->size;
    size_t size = 0;
    for (; (signed char)key[size] > 0 && size < SHORT_STRING_BYTES; size++)
        out[size + 1] = (uint8_t)key[size];
    if (key[size])
        return false;
    out[0] = (uint8_t)(SHORT_STRING | size);
    writer->size += size + 1;
    return true;
}

static inline void begin_value(struct wire_writer *writer, const char *key) {
    if (writer->depth > 0 && writer->depth <= PROTOCOL_MAX_DEPTH)
        writer->open[writer->depth - 1].members++;
    if (key && !pack_plain_key(writer, key))
        pack_text(writer, text_of(key));
}

static void open_container(struct wire_writer *writer, const char *key, uint8_t type) {
    begin_value(writer, key);
    if (writer->depth < PROTOCOL_MAX_DEPTH) {
        writer->open[writer->depth].header = writer->size;
        writer->open[writer->depth].members = 0;
    } else {
        writer->failed = true;
    }
    writer->depth++;
    const uint8_t header[5] = {type};
    append(writer, (const char *)header, sizeof header);
}

void wire_writer_reset(struct wire_writer *writer) {
    writer->size = 0;
    writer->depth = 0;
    writer->failed = false;
}

void wire_writer_finish(struct wire_writer *writer) {
    free(writer->bytes);
    *writer = (struct wire_writer){0};
}

void wire_open_map(struct wire_writer *writer, const char *key) {
    open_container(writer, key, MAP_32);
}

void wire_open_array(struct wire_writer *writer, const char *key) {
    open_container(writer, key, ARRAY_32);
}

void wire_close(struct wire_writer *writer) {
    writer->depth--;
    if (writer->failed)
        return;
    uint8_t *count = writer->bytes + writer->open[writer->depth].header + 1;
    for (int i = 0; i < 4; i++)
        count[i] = (uint8_t)(writer->open[writer->depth].members >> (24 - 8 * i));
}

void wire_put_nil(struct wire_writer *writer, const char *key) {
    begin_value(writer, key);
    msgpack_pack_nil(PACKER(writer));
}

void wire_put_bool(struct wire_writer *writer, const char *key, bool value) {
    begin_value(writer, key);
    if (value)
        msgpack_pack_true(PACKER(writer));
    else
        msgpack_pack_false(PACKER(writer));
}

void wire_put_int(struct wire_writer *writer, const char *key, int64_t value) {
    begin_value(writer, key);
    msgpack_pack_int64(PACKER(writer), value);
}

void wire_put_double(struct wire_writer *writer, const char *key, double value) {
    begin_value(writer, key);
    msgpack_pack_double(PACKER(writer), value);
}

void wire_put_pair(struct wire_writer *writer, const char *key, int64_t x, int64_t y) {
    begin_value(writer, key);
    msgpack_pack_array(PACKER(writer), 2);
    msgpack_pack_int64(PACKER(writer), x);
    msgpack_pack_int64(PACKER(writer), y);
}

void wire_put_text(struct wire_writer *writer, const char *key, struct text value) {
    begin_value(writer, key);
    pack_text(writer, value);
}

void wire_put_string(struct wire_writer *writer, const char *key, const char *value) {
    wire_put_text(writer, key, text_of(value));
}

void wire_put_bin_header(struct wire_writer *writer, const char *key, size_t size) {
    begin_value(writer, key);
    msgpack_pack_bin(PACKER(writer), size);
}

void wire_put_bin(struct wire_writer *writer, const char *key, const void *bytes, size_t size) {
    wire_put_bin_header(writer, key, size);
    append(writer, bytes, size);
}

void wire_put_members(struct wire_writer *writer, uint32_t count, const void *bytes, size_t size) {
    if (!writer->failed)
        writer->open[writer->depth - 1].members += count;
    append(writer, bytes, size);
}
