#include "engine/map/properties.h"

#include "base/array.h"

#include <stdlib.h>
#include <string.h>

const struct property *properties_find(const struct properties *properties, const char *name) {
    for (size_t i = 0; i < properties->count; i++)
        if (!strcmp(properties->items[i].name, name))
            return &properties->items[i];
    return NULL;
}

static void finish_value(struct property *property) {
    free(property->custom_type);
    if (property->type == PROPERTY_STRING)
        free(property->string);
    else if (property->type == PROPERTY_CLASS)
        properties_finish(&property->members);
}

struct property *properties_put(struct properties *properties, const char *name) {
    struct property *property = (struct property *)properties_find(properties, name);
    if (property) {
        finish_value(property);
        *property = (struct property){.name = property->name};
        return property;
    }
    if (!ARRAY_RESERVE(properties->items, properties->capacity, properties->count + 1))
        return NULL;
    property = &properties->items[properties->count];
    property->name = strdup(name);
    if (!property->name)
        return NULL;
    properties->count++;
    return property;
}

bool properties_put_bool(struct properties *properties, const char *name, bool value) {
    struct property *property = properties_put(properties, name);
    if (property)
        *property = (struct property){property->name, PROPERTY_BOOL, .boolean = value};
    return property != NULL;
}

/* A value that did not suit its subtype when it was read has just its plain type. */
const char *property_type_name(const struct property *property) {
    enum property_subtype subtype = property->subtype;
    switch (property->type) {
    case PROPERTY_STRING:
        return subtype == SUBTYPE_COLOR ? "color" : subtype == SUBTYPE_FILE ? "file" : "string";
    case PROPERTY_INT:
        return subtype == SUBTYPE_OBJECT ? "object" : "int";
    case PROPERTY_FLOAT:
        return "float";
    case PROPERTY_BOOL:
        return "bool";
    default:
        return subtype == SUBTYPE_LIST ? "list" : "class";
    }
}

void properties_remove(struct properties *properties, struct text name) {
    size_t index = 0;
    while (index < properties->count && !text_is(name, properties->items[index].name))
        index++;
    if (index == properties->count)
        return;
    struct property *property = &properties->items[index];
    free(property->name);
    finish_value(property);
    struct property *last = &properties->items[--properties->count];
    memmove(property, property + 1, (size_t)(last - property) * sizeof *property);
    *last = (struct property){0};
}

static bool copy_value(struct property *copy, const struct property *property) {
    char *name = copy->name;
    *copy = *property;
    copy->name = name;
    copy->custom_type = NULL;
    bool ok = true;
    if (property->type == PROPERTY_STRING) {
        copy->string = strdup(property->string);
        ok = copy->string != NULL;
    } else if (property->type == PROPERTY_CLASS) {
        copy->members = (struct properties){0};
        ok = properties_merge(&copy->members, &property->members);
    }
    return ok && name_copy(&copy->custom_type, property->custom_type);
}

bool properties_merge(struct properties *properties, const struct properties *more) {
    for (size_t i = 0; i < more->count; i++) {
        struct property *copy = properties_put(properties, more->items[i].name);
        if (!copy || !copy_value(copy, &more->items[i]))
            return false;
    }
    return true;
}

static bool values_equal(const struct property *a, const struct property *b) {
    switch (a->type) {
    case PROPERTY_STRING:
        return !strcmp(a->string, b->string);
    case PROPERTY_INT:
        return a->integer == b->integer;
    case PROPERTY_FLOAT:
        return a->number == b->number;
    case PROPERTY_BOOL:
        return a->boolean == b->boolean;
    default:
        return properties_equal(&a->members, &b->members);
    }
}

bool properties_equal(const struct properties *a, const struct properties *b) {
    for (size_t i = 0; a->count == b->count && i < a->count; i++) {
        const struct property *one = &a->items[i], *other = properties_find(b, one->name);
        if (!other || one->type != other->type || !values_equal(one, other))
            return false;
    }
    return a->count == b->count;
}

size_t properties_bytes(const struct properties *properties) {
    size_t bytes = properties->capacity * sizeof(struct property);
    for (size_t i = 0; i < properties->count; i++) {
        const struct property *property = &properties->items[i];
        bytes += strlen(property->name) + strlen(name_or_empty(property->custom_type));
        if (property->type == PROPERTY_STRING)
            bytes += strlen(property->string);
        else if (property->type == PROPERTY_CLASS)
            bytes += properties_bytes(&property->members);
    }
    return bytes;
}

bool name_set(char **name, struct text text) {
    free(*name);
    *name = text.size ? strndup(text.bytes, text.size) : NULL;
    return *name || !text.size;
}

void properties_finish(struct properties *properties) {
    for (size_t i = 0; i < properties->count; i++) {
        free(properties->items[i].name);
        finish_value(&properties->items[i]);
    }
    free(properties->items);
    *properties = (struct properties){0};
}
