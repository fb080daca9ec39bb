#include "fuzz/messages.h"

#include "cli/json_message.h"
#include "fuzz/fuzz.h"

bool messages_translate(struct text json, struct wire_writer *writer) {
    struct fault fault;
    return !fuzz_contains(json, "$file") && !fuzz_contains(json, "\\u") &&
           json_to_message(json, writer, &fault);
}

bool messages_next(struct text *rest, struct fuzz_message *message) {
    struct wire_writer writer = {0};
    bool found = false;
    while (!found && rest->size) {
        struct text body = fuzz_cut(rest, MESSAGE_SEPARATOR), word = fuzz_cut(&body, " ");
        bool is_json = body.size && *body.bytes == '{';
        wire_writer_reset(&writer);
        found = !is_json || messages_translate(body, &writer);
        if (is_json)
            body = (struct text){(const char *)writer.bytes, writer.size};
        if (found)
            *message = (struct fuzz_message){word, fuzz_copy(body), body.size};
    }
    wire_writer_finish(&writer);
    return found;
}

static void expect_value(const wire_value *value);

static void expect_members(const msgpack_object_map *map) {
    for (uint32_t i = 0; i < map->size; i++) {
        EXPECT(map->ptr[i].key.type == MSGPACK_OBJECT_STR);
        for (uint32_t j = 0; j < i; j++)
            EXPECT(!msgpack_object_equal(map->ptr[i].key, map->ptr[j].key));
        expect_value(&map->ptr[i].key);
        expect_value(&map->ptr[i].val);
    }
}

static void expect_value(const wire_value *value) {
    if (value->type == MSGPACK_OBJECT_MAP) {
        expect_members(&value->via.map);
    } else if (value->type == MSGPACK_OBJECT_ARRAY) {
        for (uint32_t i = 0; i < value->via.array.size; i++)
            expect_value(&value->via.array.ptr[i]);
    } else if (value->type == MSGPACK_OBJECT_STR) {
        struct text text = {value->via.str.ptr, value->via.str.size};
        EXPECT(text_valid_prefix(text) == text.size);
    } else if (value->type == MSGPACK_OBJECT_POSITIVE_INTEGER) {
        EXPECT(value->via.u64 <= MAX_SAFE_INTEGER);
    } else if (value->type == MSGPACK_OBJECT_NEGATIVE_INTEGER) {
        EXPECT(value->via.i64 >= -MAX_SAFE_INTEGER);
    }
}

const wire_value *expect_message(struct wire_parser *parser, const void *bytes, size_t size) {
    struct fault fault;
    const wire_value *message = wire_parse(parser, bytes, size, &fault);
    EXPECT(message);
    expect_value(message);
    return message;
}
