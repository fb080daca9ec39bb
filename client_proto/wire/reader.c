#include "wire/reader.h"

#include "base/color.h"
#include "wire/msgpack_check.h"

#include <inttypes.h>
#include <math.h>

enum { ZONE_BYTES = 32 << 10 };

const wire_value *wire_parse(struct wire_parser *parser, const void *bytes, size_t size,
                             struct fault *fault) {
    if (!wire_check_msgpack(bytes, size, fault))
        return NULL;
    wire_parser_clear(parser);
    if (!parser->zone)
        parser->zone = msgpack_zone_new(ZONE_BYTES);
    if (!parser->zone ||
        msgpack_unpack(bytes, size, NULL, parser->zone, &parser->root) != MSGPACK_UNPACK_SUCCESS) {
        fail_no_memory(fault); /* the outline is sound, so nothing else can have failed */
        return NULL;
    }
    return wire_expect_map(&parser->root, "the message", fault) ? &parser->root : NULL;
}

void wire_parser_clear(struct wire_parser *parser) {
    if (parser->zone)
        msgpack_zone_clear(parser->zone);
}

void wire_parser_finish(struct wire_parser *parser) {
    if (parser->zone)
        msgpack_zone_free(parser->zone);
    parser->zone = NULL;
}

static bool mismatch(const wire_value *value, const char *name, const char *kind,
                     struct fault *fault) {
    if (!value)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "%s is missing: it must be %s", name, kind);
    return FAIL(fault, ISOBAKE_BAD_REQUEST, "%s must be %s", name, kind);
}

static bool is(const wire_value *value, msgpack_object_type type) {
    return value && value->type == type;
}

static bool number_of(const wire_value *value, double *out) {
    if (is(value, MSGPACK_OBJECT_POSITIVE_INTEGER))
        *out = (double)value->via.u64;
    else if (is(value, MSGPACK_OBJECT_NEGATIVE_INTEGER))
        *out = (double)value->via.i64;
    else if (is(value, MSGPACK_OBJECT_FLOAT64) || is(value, MSGPACK_OBJECT_FLOAT32))
        *out = value->via.f64;
    else
        return false;
    return true;
}

static bool integer_of(const wire_value *value, int64_t *out) {
    double number;
    if (is(value, MSGPACK_OBJECT_NEGATIVE_INTEGER) ||
        (is(value, MSGPACK_OBJECT_POSITIVE_INTEGER) && value->via.u64 <= INT64_MAX))
        *out = value->via.i64;
    else if (number_of(value, &number) && fabs(number) < 0x1p63 && number == floor(number))
        *out = (int64_t)number;
    else
        return false;
    return true;
}

bool wire_as_bool(const wire_value *value, const char *name, bool *out, struct fault *fault) {
    if (!is(value, MSGPACK_OBJECT_BOOLEAN))
        return mismatch(value, name, "true or false", fault);
    *out = value->via.boolean;
    return true;
}

bool wire_as_int(const wire_value *value, const char *name, int64_t min, int64_t max, int64_t *out,
                 struct fault *fault) {
    int64_t integer;
    if (!value)
        return mismatch(value, name, "a whole number", fault);
    if (!integer_of(value, &integer) || integer < min || integer > max)
        return FAIL(fault, ISOBAKE_BAD_REQUEST,
                    "%s must be a whole number from %" PRId64 " to %" PRId64, name, min, max);
    *out = integer;
    return true;
}

bool wire_as_double(const wire_value *value, const char *name, double *out, struct fault *fault) {
    return number_of(value, out) || mismatch(value, name, "a number", fault);
}

bool wire_as_finite(const wire_value *value, const char *name, double *out, struct fault *fault) {
    return (number_of(value, out) && isfinite(*out)) ||
           mismatch(value, name, "a finite number", fault);
}

bool wire_as_text(const wire_value *value, const char *name, struct text *out,
                  struct fault *fault) {
    if (!is(value, MSGPACK_OBJECT_STR))
        return mismatch(value, name, "a string", fault);
    *out = (struct text){value->via.str.size ? value->via.str.ptr : "", value->via.str.size};
    return true;
}

bool wire_as_bin(const wire_value *value, const char *name, struct text *out, struct fault *fault) {
    if (!is(value, MSGPACK_OBJECT_BIN))
        return mismatch(value, name, "bin", fault);
    *out = (struct text){value->via.bin.size ? value->via.bin.ptr : "", value->via.bin.size};
    return true;
}

bool wire_as_list(const wire_value *value, const char *name, struct wire_list *out,
                  struct fault *fault) {
    if (!is(value, MSGPACK_OBJECT_ARRAY))
        return mismatch(value, name, "a list", fault);
    *out = (struct wire_list){value->via.array.ptr, value->via.array.size};
    return true;
}

bool wire_expect_map(const wire_value *value, const char *name, struct fault *fault) {
    return is(value, MSGPACK_OBJECT_MAP) || mismatch(value, name, "a map", fault);
}

bool wire_as_color(const wire_value *value, const char *name, uint32_t *out, struct fault *fault) {
    struct text text;
    return (wire_as_text(value, name, &text, fault) && color_parse(text, out)) ||
           mismatch(value, name, "a colour such as \"#3a7d44\"", fault);
}

bool wire_optional_bool(const wire_value *map, const char *key, bool *out, struct fault *fault) {
    const wire_value *value = wire_find(map, key);
    return !value || wire_as_bool(value, key, out, fault);
}

bool wire_optional_int(const wire_value *map, const char *key, int64_t min, int64_t max,
                       int64_t *out, struct fault *fault) {
    const wire_value *value = wire_find(map, key);
    return !value || wire_as_int(value, key, min, max, out, fault);
}

bool wire_optional_finite(const wire_value *map, const char *key, double *out,
                          struct fault *fault) {
    const wire_value *value = wire_find(map, key);
    return !value || wire_as_finite(value, key, out, fault);
}
