#include "daemon/fields/property_fields.h"

#include "base/limits.h"
#include "engine/tiled/limits.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static bool as_plain_text(const wire_value *value, const char *name, struct text *text,
                          struct fault *fault) {
    if (!wire_as_text(value, name, text, fault))
        return false;
    /* Escaped for XML it may grow sixfold, and must still load. */
    if (text->size > TILED_MAX_TEXT_BYTES / 8)
        return FAIL(fault, ISOBAKE_TOO_LARGE, "%s is longer than %d KiB", name,
                    TILED_MAX_TEXT_BYTES / 8 >> 10);
    return (text_valid_prefix(*text) == text->size && !memchr(text->bytes, '\0', text->size)) ||
           FAIL(fault, ISOBAKE_BAD_REQUEST, "%s must be UTF-8, without a NUL", name);
}

bool decode_plain_text(const wire_value *map, const char *key, struct text *text,
                       struct fault *fault) {
    const wire_value *value = wire_find(map, key);
    return !value || as_plain_text(value, key, text, fault);
}

bool decode_point(const wire_value *value, const char *name, isobake_point *point,
                  struct fault *fault) {
    struct wire_list pair;
    return (wire_as_list(value, name, &pair, fault) && pair.count == 2 &&
            wire_as_finite(&pair.items[0], name, &point->x, fault) &&
            wire_as_finite(&pair.items[1], name, &point->y, fault)) ||
           FAIL(fault, ISOBAKE_BAD_REQUEST, "%s must be a list of two finite numbers", name);
}

static bool decode_members(const wire_value *container, int depth, struct properties *out,
                           struct fault *fault);

static bool decode_value(const wire_value *value, int depth, struct property *property,
                         struct fault *fault) {
    struct text text;
    switch (value->type) {
    case MSGPACK_OBJECT_STR:
        return as_plain_text(value, "the value", &text, fault) &&
               ((property->string = strndup(text.bytes, text.size)) || fail_no_memory(fault));
    case MSGPACK_OBJECT_BOOLEAN:
        property->type = PROPERTY_BOOL;
        return wire_as_bool(value, "the value", &property->boolean, fault);
    case MSGPACK_OBJECT_POSITIVE_INTEGER:
    case MSGPACK_OBJECT_NEGATIVE_INTEGER:
        property->type = PROPERTY_INT;
        return wire_as_int(value, "the value", -MAX_SAFE_INTEGER, MAX_SAFE_INTEGER,
                           &property->integer, fault);
    case MSGPACK_OBJECT_FLOAT32:
    case MSGPACK_OBJECT_FLOAT64:
        property->type = PROPERTY_FLOAT;
        return wire_as_finite(value, "the value", &property->number, fault);
    case MSGPACK_OBJECT_ARRAY:
    case MSGPACK_OBJECT_MAP:
        property->type = PROPERTY_CLASS;
        property->subtype = value->type == MSGPACK_OBJECT_ARRAY ? SUBTYPE_LIST : SUBTYPE_NONE;
        property->members = (struct properties){0};
        return decode_members(value, depth + 1, &property->members, fault);
    default:
        return FAIL(fault, ISOBAKE_BAD_REQUEST,
                    "the value must be text, a number, true, false, a list or a map");
    }
}

static bool decode_member(struct text name, const wire_value *value, int depth,
                          struct properties *out, struct fault *fault) {
    char *key = strndup(name.bytes, name.size);
    struct property *property = key ? properties_put(out, key) : NULL;
    free(key);
    if (!property)
        return fail_no_memory(fault);
    if (decode_value(value, depth, property, fault))
        return true;
    fault_prefix(fault, "'%.*s'", TEXT_ARG(name));
    return false;
}

/* The items of a list are named "0", "1" and so on, as they are when they come from a file. */
static bool decode_members(const wire_value *container, int depth, struct properties *out,
                           struct fault *fault) {
    bool is_list = container->type == MSGPACK_OBJECT_ARRAY;
    uint32_t count = is_list ? container->via.array.size : container->via.map.size;
    if (count > MAX_PROPERTIES || depth > MAX_PROPERTY_DEPTH)
        return FAIL(fault, ISOBAKE_TOO_LARGE, "there may be %d members, and %d levels, at most",
                    MAX_PROPERTIES, MAX_PROPERTY_DEPTH);
    for (uint32_t i = 0; i < count; i++) {
        char index[16];
        struct text name = {index, is_list ? (size_t)snprintf(index, sizeof index, "%u", i) : 0};
        const wire_value *value =
            is_list ? &container->via.array.ptr[i] : &container->via.map.ptr[i].val;
        if (!is_list &&
            !as_plain_text(wire_key(&container->via.map.ptr[i]), "a name", &name, fault))
            return false;
        if ((is_list || value->type != MSGPACK_OBJECT_NIL) &&
            !decode_member(name, value, depth, out, fault))
            return false;
    }
    return true;
}

bool decode_properties(const wire_value *map, struct properties *out, struct fault *fault) {
    const wire_value *field = wire_find(map, "properties");
    if (!field)
        return true;
    if (!wire_expect_map(field, "properties", fault))
        return false;
    if (decode_members(field, 1, out, fault))
        return true;
    fault_prefix(fault, "properties");
    return false;
}
