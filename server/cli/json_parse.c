#include "cli/json_message.h"

#include "engine/tiled/payload.h"
#include "util/input_file.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <yajl/yajl_parse.h>

/* Whether an object is a map or stands for a bin shows only with its first key. */
enum object_state { PLAIN, BEFORE_FIRST_KEY, BEFORE_BASE64, BEFORE_PATH, AFTER_BIN };

struct translation {
    struct wire_writer *out;
    struct fault *fault;
    enum object_state state;
    bool has_key;
    char key[MAX_NAME_BYTES + 1];
};

static const char *take_key(struct translation *t) {
    bool had_key = t->has_key;
    t->has_key = false;
    return had_key ? t->key : NULL;
}

static bool is_plain(struct translation *t) {
    return t->state == PLAIN ||
           FAIL(t->fault, ISOBAKE_BAD_REQUEST, "$base64 and $file take a string, and stand alone");
}

static bool terminate(struct translation *t, const void *bytes, size_t size, char *out, size_t room,
                      const char *name) {
    if (size >= room || memchr(bytes, 0, size))
        return FAIL(t->fault, ISOBAKE_BAD_REQUEST, "%s is too long, or holds a zero byte", name);
    memcpy(out, bytes, size);
    out[size] = '\0';
    return true;
}

static int on_null(void *context) {
    struct translation *t = context;
    wire_put_nil(t->out, take_key(t));
    return is_plain(t);
}

static int on_bool(void *context, int value) {
    struct translation *t = context;
    wire_put_bool(t->out, take_key(t), value);
    return is_plain(t);
}

static int on_number(void *context, const char *text, size_t size) {
    struct translation *t = context;
    char digits[512], *end;
    if (!terminate(t, text, size, digits, sizeof digits, "a number"))
        return false;
    errno = 0;
    long long integer = strtoll(digits, &end, 10);
    if (*end || errno)
        wire_put_double(t->out, take_key(t), strtod(digits, NULL));
    else
        wire_put_int(t->out, take_key(t), integer);
    return is_plain(t);
}

static bool put_base64(struct translation *t, struct text text) {
    struct payload payload = {0};
    bool ok = payload_add_base64(&payload, text, t->fault);
    wire_put_bin(t->out, take_key(t), payload.bytes, payload.size);
    payload_finish(&payload);
    if (!ok && t->fault->status == ISOBAKE_BAD_MAP)
        t->fault->status = ISOBAKE_BAD_REQUEST;
    return ok;
}

static bool put_file(struct translation *t, struct text text) {
    char path[PATH_MAX], *bytes;
    size_t size;
    if (!terminate(t, text.bytes, text.size, path, sizeof path, "$file") ||
        !input_file_read(path, PROTOCOL_MAX_REQUEST_BYTES, &bytes, &size, t->fault))
        return false;
    wire_put_bin(t->out, take_key(t), bytes, size);
    free(bytes);
    return true;
}

static int on_string(void *context, const unsigned char *bytes, size_t size) {
    struct translation *t = context;
    struct text text = {(const char *)bytes, size};
    if (t->state == PLAIN) {
        wire_put_text(t->out, take_key(t), text);
        return true;
    }
    bool ok = t->state == BEFORE_BASE64 ? put_base64(t, text) : put_file(t, text);
    t->state = AFTER_BIN;
    return ok;
}

static bool may_nest(struct translation *t) {
    return is_plain(t) && (t->out->depth < PROTOCOL_MAX_DEPTH ||
                           FAIL(t->fault, ISOBAKE_BAD_REQUEST,
                                "the request is nested more than %d deep", PROTOCOL_MAX_DEPTH));
}

static int on_object(void *context) {
    struct translation *t = context;
    bool ok = may_nest(t);
    t->state = BEFORE_FIRST_KEY;
    return ok;
}

static void settle_on_map(struct translation *t) {
    if (t->state == BEFORE_FIRST_KEY) {
        wire_open_map(t->out, take_key(t));
        t->state = PLAIN;
    }
}

static int on_key(void *context, const unsigned char *bytes, size_t size) {
    struct translation *t = context;
    struct text key = {(const char *)bytes, size};
    if (t->state == BEFORE_FIRST_KEY && (text_is(key, "$base64") || text_is(key, "$file"))) {
        t->state = text_is(key, "$file") ? BEFORE_PATH : BEFORE_BASE64;
        return true;
    }
    settle_on_map(t);
    t->has_key = true;
    return is_plain(t) && terminate(t, bytes, size, t->key, sizeof t->key, "a key");
}

static int on_array(void *context) {
    struct translation *t = context;
    if (!may_nest(t))
        return false;
    wire_open_array(t->out, take_key(t));
    return true;
}

static int on_end(void *context) {
    struct translation *t = context;
    settle_on_map(t);
    if (t->state == PLAIN)
        wire_close(t->out);
    t->state = PLAIN;
    return true;
}

static void explain(yajl_handle parser, struct fault *fault) {
    unsigned char *cause = yajl_get_error(parser, 0, NULL, 0);
    const char *text = cause ? (const char *)cause : "";
    fault_set(fault, ISOBAKE_BAD_REQUEST, "the request is not JSON: %.*s", (int)strcspn(text, "\n"),
              text);
    yajl_free_error(parser, cause);
}

bool json_to_message(struct text json, struct wire_writer *message, struct fault *fault) {
    static const yajl_callbacks callbacks = {.yajl_null = on_null,
                                             .yajl_boolean = on_bool,
                                             .yajl_number = on_number,
                                             .yajl_string = on_string,
                                             .yajl_start_map = on_object,
                                             .yajl_map_key = on_key,
                                             .yajl_end_map = on_end,
                                             .yajl_start_array = on_array,
                                             .yajl_end_array = on_end};
    struct translation translation = {.out = message, .fault = fault};
    yajl_handle parser = yajl_alloc(&callbacks, NULL, &translation);
    if (!parser)
        return fail_no_memory(fault);
    yajl_status status = yajl_parse(parser, (const unsigned char *)json.bytes, json.size);
    if (status == yajl_status_ok)
        status = yajl_complete_parse(parser);
    if (status == yajl_status_error)
        explain(parser, fault);
    yajl_free(parser);
    return status == yajl_status_ok && (!message->failed || fail_no_memory(fault));
}
