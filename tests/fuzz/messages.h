/* Inputs that hold a series of messages, with an empty line between them. Each is a word, a space
 * and a body. A body that starts with '{' is JSON and is turned into msgpack, so that seeds and
 * findings can be read. Any other is taken as it is. */
#pragma once

#include "wire/reader.h"
#include "wire/writer.h"

#define MESSAGE_SEPARATOR "\n\n"

struct fuzz_message {
    struct text word;
    uint8_t *bytes; /* for the caller to free */
    size_t size;
};

/* Takes the next message, passing over JSON that is not valid. False at the end. */
bool messages_next(struct text *rest, struct fuzz_message *message);

/* False if it is not valid, or might name a file to be read. Reset the writer first. */
bool messages_translate(struct text json, struct wire_writer *writer);

/* Expects what the protocol promises of whatever the project sends: one map, with text for keys
 * and none twice, valid UTF-8, and integers that fit a double. */
const wire_value *expect_message(struct wire_parser *parser, const void *bytes, size_t size);
