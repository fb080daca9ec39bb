#include "engine/tiled/loader.h"

#include "base/limits.h"

#include <math.h>
#include <stdio.h>

bool read_name(struct loader *loader, const struct element *owner, const char *key, char **name) {
    const struct element *value = element_child(owner, key);
    return !value || !*value->text ||
           (loader_charge_text(loader, value, strlen(value->text)) &&
            (name_copy(name, value->text) || fail_no_memory(loader->fault)));
}

bool read_class(struct loader *loader, const struct element *owner, char **name) {
    return read_name(loader, owner, "type", name) && read_name(loader, owner, "class", name);
}

static bool is_container(const struct element *value) {
    return value->kind == ELEMENT_OBJECT || value->kind == ELEMENT_ARRAY;
}

/* The members of a class, and old files, have only JSON's own types to go by. */
static const char *implied_type(const struct element *value) {
    if (value->kind == ELEMENT_NUMBER)
        return strpbrk(value->text, ".eE") ? "float" : "int";
    return value->kind == ELEMENT_BOOL ? "bool" : is_container(value) ? "class" : "string";
}

/* A value that does not suit its type stays the text that it is. */
static bool set_scalar(struct property *property, const char *type, const char *text) {
    double number;
    bool numeric = text_to_number(text, &number);
    bool whole = numeric && number == floor(number) && fabs(number) <= MAX_SAFE_INTEGER;
    if (whole && (!strcmp(type, "int") || !strcmp(type, "object"))) {
        property->type = PROPERTY_INT;
        property->integer = (int64_t)number;
    } else if (numeric && (!strcmp(type, "float") || !strcmp(type, "int"))) {
        property->type = PROPERTY_FLOAT;
        property->number = number;
    } else if (!strcmp(type, "bool")) {
        property->type = PROPERTY_BOOL;
        property->boolean = numeric ? number != 0 : !strcasecmp(text, "true");
    } else {
        property->string = strdup(text);
        return property->string != NULL;
    }
    return true;
}

static enum property_subtype subtype_of(const char *type) {
    return !strcmp(type, "color")    ? SUBTYPE_COLOR
           : !strcmp(type, "file")   ? SUBTYPE_FILE
           : !strcmp(type, "object") ? SUBTYPE_OBJECT
           : !strcmp(type, "list")   ? SUBTYPE_LIST
                                     : SUBTYPE_NONE;
}

bool read_property(struct loader *loader, const char *name, const char *type,
                   const struct element *item, const struct element *value,
                   struct properties *out) {
    if (out->count == MAX_PROPERTIES)
        return FAIL_AT(value, loader->fault, ISOBAKE_TOO_LARGE, "there are more than %d properties",
                       MAX_PROPERTIES);
    /* The cost includes comparing its name with each earlier one, since a template would repeat
     * that work for every object. */
    size_t cost = sizeof(struct property) + strlen(name) + strlen(value->text) + out->count;
    if (!loader_charge_text(loader, value, cost))
        return false;
    struct property *property = properties_put(out, name);
    if (!property)
        return fail_no_memory(loader->fault);
    if (!type)
        type = implied_type(value);
    property->subtype = subtype_of(type);
    if (!read_name(loader, item, "propertytype", &property->custom_type))
        return false;
    if (strcmp(type, "class") && strcmp(type, "list"))
        return set_scalar(property, type, value->text) || fail_no_memory(loader->fault);
    property->type = PROPERTY_CLASS;
    property->members = (struct properties){0};
    const struct element *members =
        value->kind == ELEMENT_TAG ? element_child(value, "properties") : NULL;
    return read_property_list(loader, members ? members : value, NULL, &property->members);
}

bool read_property_list(struct loader *loader, const struct element *list,
                        const struct element *types, struct properties *out) {
    if (list && list->kind == ELEMENT_OBJECT) {
        for (const struct element *value = list->first; value; value = value->next)
            if (!read_property(loader, value->name, element_string(types, value->name, NULL), NULL,
                               value, out))
                return false;
        return true;
    }
    for (const struct element *item = list ? list->first : NULL; item; item = item->next) {
        if (list->kind == ELEMENT_TAG && item->kind != ELEMENT_TAG)
            continue;
        /* The items of a list have no names. XML puts a value of several lines inside the tag. */
        char index[24];
        snprintf(index, sizeof index, "%zu", out->count);
        const struct element *value = element_child(item, "value");
        /* In old JSON an item is the value itself, even if that is an object. */
        bool is_plain = item->kind != ELEMENT_TAG &&
                        !(value && (element_child(item, "name") || element_child(item, "type"))) &&
                        !(element_child(item, "name") && !strcmp(list->name, "properties"));
        if (is_plain ? !read_property(loader, index, NULL, NULL, item, out)
                     : !read_property(loader, element_string(item, "name", index),
                                      element_string(item, "type", value ? NULL : "string"), item,
                                      value ? value : item, out))
            return false;
    }
    return true;
}

bool read_properties(struct loader *loader, const struct element *owner, struct properties *out) {
    return read_property_list(loader, element_child(owner, "properties"),
                              element_child(owner, "propertytypes"), out);
}
