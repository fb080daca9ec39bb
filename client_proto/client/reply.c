#include "client/reply.h"

#include "base/array.h"

static const char *const format_words[] = {
    [ISOBAKE_RGBA] = "rgba", [ISOBAKE_LZ4] = "lz4", [ISOBAKE_PNG] = "png", [ISOBAKE_JPEG] = "jpeg"};

const char *format_word(isobake_format format) {
    return (size_t)format < COUNT_OF(format_words) ? format_words[format] : NULL;
}

bool format_from_word(struct text word, isobake_format *format) {
    for (size_t i = 0; i < COUNT_OF(format_words); i++) {
        if (text_is(word, format_words[i])) {
            *format = (isobake_format)i;
            return true;
        }
    }
    return false;
}

bool reply_is_bad(struct fault *fault) {
    if (fault->status == ISOBAKE_BAD_REQUEST || fault->status == ISOBAKE_TOO_LARGE) {
        fault->status = ISOBAKE_BAD_REPLY;
        fault_prefix(fault, "the daemon's reply is malformed");
    }
    return false;
}

bool reply_open(struct reply *reply, struct wire_parser *parser, isobake_bytes bytes,
                struct fault *fault) {
    const wire_value *body = wire_parse(parser, bytes.data, bytes.size, fault);
    *reply = (struct reply){.bytes = bytes, .body = body};
    return (body && wire_as_bool(wire_find(body, "ok"), "ok", &reply->ok, fault) &&
            reply_int(body, "epoch", 0, INT64_MAX, &reply->epoch, fault)) ||
           reply_is_bad(fault);
}

bool reply_succeeded(const struct reply *reply, struct fault *fault) {
    struct text error, message;
    if (reply->ok)
        return true;
    if (!wire_as_text(wire_find(reply->body, "error"), "error", &error, fault))
        return reply_is_bad(fault);
    if (!wire_as_text(wire_find(reply->body, "message"), "message", &message, fault))
        message = error;
    if (!message.size || !*message.bytes)
        message = text_of("the daemon gave no reason");
    isobake_status status = status_from_name(error.bytes, error.size);
    /* A caller would take `pending` to mean that its ticket lives on. */
    return FAIL(fault, status == ISOBAKE_PENDING ? ISOBAKE_FAILED : status, "%.*s",
                (int)(message.size < sizeof fault->message ? message.size : sizeof fault->message),
                message.bytes);
}

bool reply_int(const wire_value *map, const char *key, int64_t min, int64_t max, int64_t *out,
               struct fault *fault) {
    return wire_as_int(wire_find(map, key), key, min, max, out, fault);
}

bool reply_int32(const wire_value *map, const char *key, int32_t min, int32_t max, int32_t *out,
                 struct fault *fault) {
    int64_t value;
    if (!reply_int(map, key, min, max, &value, fault))
        return false;
    *out = (int32_t)value;
    return true;
}

bool reply_tile(const wire_value *value, const char *name, isobake_tile *tile,
                struct fault *fault) {
    struct wire_list pair;
    int64_t x, y;
    if (!wire_as_list(value, name, &pair, fault) || pair.count != 2)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "%s must be [x, y]", name);
    if (!wire_as_int(&pair.items[0], name, INT32_MIN, INT32_MAX, &x, fault) ||
        !wire_as_int(&pair.items[1], name, INT32_MIN, INT32_MAX, &y, fault))
        return false;
    *tile = (isobake_tile){(int32_t)x, (int32_t)y};
    return true;
}

bool reply_format(const struct reply *reply, isobake_format *format, struct fault *fault) {
    const wire_value *value = wire_find(reply->body, "format");
    struct text word = text_of("rgba");
    if (value && !wire_as_text(value, "format", &word, fault))
        return false;
    return format_from_word(word, format) || FAIL(fault, ISOBAKE_BAD_REQUEST, "format is unknown");
}

static bool find_shared(const struct shm_mapping *mapping, const wire_value *holder,
                        struct text *pixels, struct fault *fault) {
    int64_t offset, size;
    if (!mapping)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "shm_offset comes without shared memory");
    if (!reply_int(holder, "shm_offset", 0, (int64_t)mapping->size, &offset, fault) ||
        !reply_int(holder, "shm_size", 0, (int64_t)mapping->size - offset, &size, fault))
        return false;
    *pixels = (struct text){(const char *)mapping->bytes + offset, (size_t)size};
    return true;
}

bool reply_pixels(const struct reply *reply, const wire_value *holder, isobake_picture *picture,
                  struct fault *fault) {
    const wire_value *sent_inline = wire_find(holder, "pixels");
    struct text pixels;
    if (!sent_inline && !wire_find(holder, "shm_offset"))
        return true;
    if (!(sent_inline ? wire_as_bin(sent_inline, "pixels", &pixels, fault)
                      : find_shared(reply->mapping, holder, &pixels, fault)))
        return false;
    if (picture->format == ISOBAKE_RGBA && pixels.size != (size_t)picture->w * picture->h * 4)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "%zu bytes are not %d by %d pixels", pixels.size,
                    picture->w, picture->h);
    picture->pixels = pixels.bytes;
    picture->pixels_size = pixels.size;
    return true;
}

static bool read_block(const wire_value *item, isobake_tile *block, struct fault *fault) {
    struct wire_list pair;
    int64_t x, y;
    if (!wire_as_list(item, "a block", &pair, fault) || pair.count != 2 ||
        !wire_as_int(&pair.items[0], "x", INT32_MIN, INT32_MAX, &x, fault) ||
        !wire_as_int(&pair.items[1], "y", INT32_MIN, INT32_MAX, &y, fault))
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "a block must be two whole numbers");
    *block = (isobake_tile){(int32_t)x, (int32_t)y};
    return true;
}

bool reply_blocks(const struct reply *reply, struct block_list *blocks, struct fault *fault) {
    const wire_value *field = wire_find(reply->body, "blocks");
    struct wire_list list = {0};
    if (field && !wire_as_list(field, "blocks", &list, fault))
        return false;
    for (size_t i = 0; i < list.count; i++)
        if (!read_block(&list.items[i], &(isobake_tile){0}, fault))
            return false;
    if (!ARRAY_RESERVE(blocks->items, blocks->capacity, list.count))
        return fail_no_memory(fault);
    for (blocks->count = 0; blocks->count < list.count; blocks->count++)
        read_block(&list.items[blocks->count], &blocks->items[blocks->count], fault);
    return true;
}
