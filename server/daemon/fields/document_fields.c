#include "daemon/fields/document_fields.h"

#include "daemon/fields/property_fields.h"

#include <stdio.h>

bool add_string(struct builder *builder, const char *name, const char *value) {
    return builder_add(builder, ELEMENT_STRING, name, text_of(value));
}

bool add_number(struct builder *builder, const char *name, double value) {
    char text[32];
    snprintf(text, sizeof text, "%.17g", value);
    return builder_add(builder, ELEMENT_NUMBER, name, text_of(text));
}

static bool is_one_of(struct text word, const char *words) {
    for (const char *at = words; *at; at += strspn(at, ", ")) {
        size_t size = strcspn(at, ",");
        if (size == word.size && !memcmp(at, word.bytes, size))
            return true;
        at += size;
    }
    return false;
}

/* Tiled puts the alpha first. */
static bool copy_color(struct builder *builder, const wire_value *value,
                       const struct document_field *field) {
    uint32_t color;
    char text[sizeof "#aarrggbb"];
    if (!wire_as_color(value, field->key, &color, builder->fault))
        return false;
    snprintf(text, sizeof text, "#%02x%06x", color >> 24, __builtin_bswap32(color) >> 8);
    return add_string(builder, field->tiled_name, text);
}

static bool copy_field(struct builder *builder, const wire_value *map,
                       const struct document_field *field) {
    struct fault *fault = builder->fault;
    const char *key = field->key, *name = field->tiled_name;
    const wire_value *value = wire_find(map, key);
    struct text text;
    bool flag;
    int64_t whole;
    double number;
    if (!value && !field->is_required)
        return true;
    switch (field->kind) {
    case FIELD_TEXT:
        return decode_plain_text(map, key, &text, fault) &&
               builder_add(builder, ELEMENT_STRING, name, text);
    case FIELD_WORD:
        return wire_as_text(value, key, &text, fault) &&
               (is_one_of(text, field->words) ||
                FAIL(fault, ISOBAKE_BAD_REQUEST, "%s is '%.*s', not one of %s", key, TEXT_ARG(text),
                     field->words)) &&
               builder_add(builder, ELEMENT_STRING, name, text);
    case FIELD_BOOL:
        return wire_as_bool(value, key, &flag, fault) &&
               builder_add(builder, ELEMENT_BOOL, name, text_of(flag ? "true" : "false"));
    case FIELD_INT:
        return wire_as_int(value, key, (int64_t)field->min, (int64_t)field->max, &whole, fault) &&
               add_number(builder, name, (double)whole);
    case FIELD_NUMBER:
        return wire_as_finite(value, key, &number, fault) &&
               ((number >= field->min && number <= field->max) ||
                FAIL(fault, ISOBAKE_BAD_REQUEST, "%s must be from %.0f to %.0f", key, field->min,
                     field->max)) &&
               add_number(builder, name, number);
    default:
        return copy_color(builder, value, field);
    }
}

bool copy_fields(struct builder *builder, const wire_value *map,
                 const struct document_field *table) {
    for (; table->key; table++)
        if (!copy_field(builder, map, table))
            return false;
    return true;
}

static bool add_properties(struct builder *builder, const char *name,
                           const struct properties *properties);

static bool add_value(struct builder *builder, const struct property *property) {
    switch (property->type) {
    case PROPERTY_STRING:
        return add_string(builder, "value", property->string);
    case PROPERTY_INT:
        return add_number(builder, "value", (double)property->integer);
    case PROPERTY_FLOAT:
        return add_number(builder, "value", property->number);
    case PROPERTY_BOOL:
        return add_string(builder, "value", property->boolean ? "true" : "false");
    default:
        return add_properties(builder, "value", &property->members);
    }
}

static bool add_properties(struct builder *builder, const char *name,
                           const struct properties *properties) {
    if (!builder_open(builder, ELEMENT_ARRAY, name))
        return false;
    for (size_t i = 0; i < properties->count; i++) {
        const struct property *property = &properties->items[i];
        if (!builder_open(builder, ELEMENT_OBJECT, "") ||
            !add_string(builder, "name", property->name) ||
            !add_string(builder, "type", property_type_name(property)) ||
            !add_value(builder, property))
            return false;
        builder_close(builder);
    }
    builder_close(builder);
    return true;
}

bool copy_properties(struct builder *builder, const wire_value *map, bool sorted) {
    struct properties properties = {0};
    bool ok = decode_properties(map, &properties, builder->fault) &&
              (!sorted || properties_put_bool(&properties, "sorted", true) ||
               fail_no_memory(builder->fault)) &&
              (!properties.count || add_properties(builder, "properties", &properties));
    properties_finish(&properties);
    return ok;
}

bool copy_image(struct builder *builder, const wire_value *map) {
    static const struct document_field fields[] = {
        {"transparent_color", "transparentcolor", .kind = FIELD_COLOR}, {0}};
    const wire_value *image = wire_find(map, "image");
    struct text bytes;
    if (!image)
        return true;
    if (!copy_fields(builder, map, fields) ||
        !wire_as_bin(image, "image", &bytes, builder->fault) ||
        !builder_open(builder, ELEMENT_OBJECT, "image") || !builder_add_data(builder, bytes))
        return false;
    builder_close(builder);
    return true;
}

bool copy_list(struct builder *builder, const wire_value *map, const char *key,
               const char *tiled_name, item_copier *copy, void *context) {
    const wire_value *field = wire_find(map, key);
    struct wire_list list;
    if (!field)
        return true;
    if (!wire_as_list(field, key, &list, builder->fault) ||
        !builder_open(builder, ELEMENT_ARRAY, tiled_name))
        return false;
    for (size_t i = 0; i < list.count; i++) {
        if (!wire_expect_map(&list.items[i], "it", builder->fault) ||
            !builder_open(builder, ELEMENT_OBJECT, "") || !copy(builder, &list.items[i], context)) {
            fault_prefix(builder->fault, "%s[%zu]", key, i);
            return false;
        }
        builder_close(builder);
    }
    builder_close(builder);
    return true;
}
