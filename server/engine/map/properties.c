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

void properties_finish(struct properties *properties) {
    for (size_t i = 0; i < properties->count; i++) {
        free(properties->items[i].name);
        finish_value(&properties->items[i]);
    }
    free(properties->items);
    *properties = (struct properties){0};
}
