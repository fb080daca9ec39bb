#include "engine/export/exporter.h"

static void write_typed(struct markup *out, const struct properties *properties, bool is_list);
static void write_value(struct markup *out, const char *key, const struct property *property);

/* In JSON the members of a class are bare values. */
static void write_members(struct markup *out, const char *key, const struct property *property) {
    if (property->subtype == SUBTYPE_LIST) {
        markup_open_list(out, key);
        write_typed(out, &property->members, true);
        markup_close_list(out);
    } else if (out->json) {
        markup_open_child(out, key);
        for (size_t i = 0; i < property->members.count; i++)
            write_value(out, property->members.items[i].name, &property->members.items[i]);
        markup_close(out);
    } else {
        write_properties(out, &property->members);
    }
}

static void write_value(struct markup *out, const char *key, const struct property *property) {
    char number[NUMBER_BYTES + sizeof ".0"];
    switch (property->type) {
    case PROPERTY_STRING:
        markup_string(out, key, property->string);
        break;
    case PROPERTY_INT:
        markup_int(out, key, property->integer);
        break;
    case PROPERTY_FLOAT:
        /* In JSON only the decimal point tells a float from an int. */
        if (!strpbrk(format_number(property->number, number), ".e") && out->json)
            memcpy(strchr(number, '\0'), ".0", sizeof ".0");
        markup_literal(out, key, number);
        break;
    case PROPERTY_BOOL:
        markup_literal(out, key, property->boolean ? "true" : "false");
        break;
    case PROPERTY_CLASS:
        write_members(out, key, property);
        break;
    }
}

static void write_typed(struct markup *out, const struct properties *properties, bool is_list) {
    for (size_t i = 0; i < properties->count; i++) {
        const struct property *property = &properties->items[i];
        markup_open(out, is_list ? "item" : "property");
        if (!is_list)
            markup_string(out, "name", property->name);
        markup_string(out, "type", property_type_name(property));
        markup_name(out, "propertytype", property->custom_type);
        write_value(out, "value", property);
        markup_close(out);
    }
}

void write_properties(struct markup *out, const struct properties *properties) {
    if (!properties->count)
        return;
    (out->json ? markup_open_list : markup_open)(out, "properties");
    write_typed(out, properties, false);
    (out->json ? markup_close_list : markup_close)(out);
}
