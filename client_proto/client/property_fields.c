#include "client/property_fields.h"

#include "base/color.h"
#include "client/change_request.h"

#include <math.h>
#include <stdio.h>

/* Deeper classes would not fit a request, and a circle of them would never end. */
enum { MAX_CLASS_DEPTH = PROTOCOL_MAX_DEPTH - 8 };

const isobake_property *isobake_find_property(isobake_properties properties, const char *name) {
    for (size_t i = 0; name && properties.items && i < properties.count; i++)
        if (properties.items[i].name && !strcmp(properties.items[i].name, name))
            return &properties.items[i];
    return NULL;
}

const char *isobake_property_string(isobake_properties properties, const char *name,
                                    const char *fallback) {
    const isobake_property *found = isobake_find_property(properties, name);
    return found && found->type == ISOBAKE_PROPERTY_STRING ? found->string : fallback;
}

double isobake_property_number(isobake_properties properties, const char *name, double fallback) {
    const isobake_property *found = isobake_find_property(properties, name);
    return found && (found->type == ISOBAKE_PROPERTY_INT || found->type == ISOBAKE_PROPERTY_FLOAT)
               ? found->number
               : fallback;
}

bool isobake_property_bool(isobake_properties properties, const char *name, bool fallback) {
    const isobake_property *found = isobake_find_property(properties, name);
    return found && found->type == ISOBAKE_PROPERTY_BOOL ? found->number != 0 : fallback;
}

const char *isobake_property_color(isobake_properties properties, const char *name,
                                   const char *fallback, char color[ISOBAKE_COLOR_BYTES]) {
    const char *text = isobake_property_string(properties, name, NULL);
    if (!text || !color_parse(text_of(text), &(uint32_t){0}))
        return fallback;
    bool has_alpha = text[7] != 0;
    snprintf(color, ISOBAKE_COLOR_BYTES, "#%.6s%.2s", text + (has_alpha ? 3 : 1),
             has_alpha ? text + 1 : "ff");
    return color;
}

static isobake_properties read_members(struct result *result, const wire_value *members);

static void read_value(struct result *result, const wire_value *value, isobake_property *property) {
    switch (value->type) {
    case MSGPACK_OBJECT_STR:
        property->string = result_as_string(result, value, "a property");
        break;
    case MSGPACK_OBJECT_BOOLEAN:
        property->type = ISOBAKE_PROPERTY_BOOL;
        property->number = value->via.boolean;
        break;
    case MSGPACK_OBJECT_MAP:
        property->type = ISOBAKE_PROPERTY_CLASS;
        property->members = read_members(result, value);
        break;
    default:
        property->type =
            value->type == MSGPACK_OBJECT_FLOAT64 || value->type == MSGPACK_OBJECT_FLOAT32
                ? ISOBAKE_PROPERTY_FLOAT
                : ISOBAKE_PROPERTY_INT;
        result_check(result, wire_as_double(value, "a property", &property->number, result->fault));
    }
}

/* The parser has limited how deep this goes. */
static isobake_properties read_members(struct result *result, const wire_value *members) {
    size_t count = members->via.map.size;
    isobake_property *items = result_allocate(result, count, sizeof *items);
    for (size_t i = 0; items && i < count && !result->failed; i++) {
        items[i].name = result_as_string(result, &members->via.map.ptr[i].key, "a property's name");
        if (!result->failed)
            read_value(result, &members->via.map.ptr[i].val, &items[i]);
    }
    return (isobake_properties){items, count};
}

isobake_properties result_properties(struct result *result, const wire_value *map) {
    const wire_value *members = wire_find(map, "properties");
    if (!members || result->failed ||
        !result_check(result, wire_expect_map(members, "properties", result->fault)))
        return (isobake_properties){0};
    return read_members(result, members);
}

static bool put_members(struct wire_writer *out, const char *key, isobake_properties properties,
                        int depth, struct fault *fault);

static bool put_property(struct wire_writer *out, const isobake_property *property, int depth,
                         struct fault *fault) {
    const char *name = property->name;
    if (!name)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "a property's name is null");
    switch (property->type) {
    case ISOBAKE_PROPERTY_STRING:
        if (!property->string)
            return FAIL(fault, ISOBAKE_BAD_REQUEST,
                        "the property '%.80s' needs a string, or another type", name);
        wire_put_string(out, name, property->string);
        return true;
    case ISOBAKE_PROPERTY_INT:
        if (!(fabs(property->number) < 0x1p63) || property->number != floor(property->number))
            return FAIL(fault, ISOBAKE_BAD_REQUEST, "the property '%.80s' is no whole number",
                        name);
        wire_put_int(out, name, (int64_t)property->number);
        return true;
    case ISOBAKE_PROPERTY_FLOAT:
        wire_put_double(out, name, property->number);
        return true;
    case ISOBAKE_PROPERTY_BOOL:
        wire_put_bool(out, name, property->number != 0);
        return true;
    case ISOBAKE_PROPERTY_REMOVE:
        wire_put_nil(out, name);
        return true;
    case ISOBAKE_PROPERTY_CLASS:
        return put_members(out, name, property->members, depth + 1, fault);
    }
    return FAIL(fault, ISOBAKE_BAD_REQUEST, "the property '%.80s' has no known type", name);
}

static bool put_members(struct wire_writer *out, const char *key, isobake_properties properties,
                        int depth, struct fault *fault) {
    if (depth > MAX_CLASS_DEPTH)
        return FAIL(fault, ISOBAKE_TOO_LARGE, "properties lie more than %d classes deep",
                    MAX_CLASS_DEPTH);
    if (!request_check_array(properties.items, properties.count, "properties.items", fault))
        return false;
    wire_open_map(out, key);
    for (size_t i = 0; i < properties.count; i++)
        if (!put_property(out, &properties.items[i], depth, fault))
            return false;
    wire_close(out);
    return true;
}

bool put_properties(struct wire_writer *out, isobake_properties properties, struct fault *fault) {
    return !properties.count || put_members(out, "properties", properties, 0, fault);
}
