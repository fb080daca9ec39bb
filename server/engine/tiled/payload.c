#include "engine/tiled/payload.h"

#include <ctype.h>
#include <stdlib.h>

void payload_finish(struct payload *payload) {
    free(payload->bytes);
    *payload = (struct payload){0};
}

/* Unlike ARRAY_RESERVE, this leaves spare room untouched, where it costs no memory. */
static bool reserve(struct payload *payload, size_t more, struct fault *fault) {
    if (payload->size + more <= payload->capacity)
        return true;
    size_t capacity = payload->size * 2 + more;
    uint8_t *bytes = realloc(payload->bytes, capacity);
    if (!bytes)
        return fail_no_memory(fault);
    payload->bytes = bytes;
    payload->capacity = capacity;
    return true;
}

static bool refuse(char character, const char *what, struct fault *fault) {
    return FAIL(fault, ISOBAKE_BAD_MAP, "'%c' cannot be part of %s",
                isgraph((uint8_t)character) ? character : '?', what);
}

static int base64_digit(char c) {
    if (c >= 'A' && c <= 'Z')
        return c - 'A';
    if (c >= 'a' && c <= 'z')
        return c - 'a' + 26;
    if (c >= '0' && c <= '9')
        return c - '0' + 52;
    return c == '+' ? 62 : c == '/' ? 63 : -1;
}

bool payload_add_base64(struct payload *payload, struct text text, struct fault *fault) {
    if (!reserve(payload, text.size, fault))
        return false;
    for (size_t i = 0; i < text.size; i++) {
        int digit = base64_digit(text.bytes[i]);
        if (digit >= 0) {
            payload->partial = payload->partial << 6 | (unsigned)digit;
            payload->partial_length += 6;
        } else if (text.bytes[i] == '=') {
            payload->partial_length = 0;
        } else if (!isspace((uint8_t)text.bytes[i])) {
            return refuse(text.bytes[i], "base64 data", fault);
        }
        if (payload->partial_length >= 8) {
            payload->partial_length -= 8;
            payload->bytes[payload->size++] =
                (uint8_t)(payload->partial >> payload->partial_length);
        }
    }
    return true;
}

bool payload_end_csv(struct payload *payload, struct fault *fault) {
    uint32_t cell = (uint32_t)payload->partial;
    if (!payload->partial_length)
        return true;
    if (!reserve(payload, sizeof cell, fault))
        return false;
    memcpy(payload->bytes + payload->size, &cell, sizeof cell);
    payload->size += sizeof cell;
    payload->partial = payload->partial_length = 0;
    payload->number_ended = false;
    return true;
}

bool payload_add_csv(struct payload *payload, struct text text, struct fault *fault) {
    for (size_t i = 0; i < text.size; i++) {
        char c = text.bytes[i];
        if (c >= '0' && c <= '9') {
            if (payload->number_ended)
                return FAIL(fault, ISOBAKE_BAD_MAP, "a comma is missing between two tile ids");
            payload->partial = payload->partial * 10 + (unsigned)(c - '0');
            payload->partial_length++;
            if (payload->partial > UINT32_MAX)
                return FAIL(fault, ISOBAKE_BAD_MAP, "a tile id does not fit 32 bits");
        } else if (c == ',') {
            if (!payload->partial_length)
                return FAIL(fault, ISOBAKE_BAD_MAP, "a tile id is missing before a comma");
            if (!payload_end_csv(payload, fault))
                return false;
        } else if (isspace((uint8_t)c)) {
            payload->number_ended = payload->partial_length > 0;
        } else {
            return refuse(c, "a tile id", fault);
        }
    }
    return true;
}

bool payload_add_cell(struct payload *payload, struct text number, struct fault *fault) {
    /* Some JSON writers give every number a fraction. */
    if (number.size > 2 && !memcmp(number.bytes + number.size - 2, ".0", 2))
        number.size -= 2;
    return payload_add_csv(payload, number, fault) && payload_end_csv(payload, fault);
}
