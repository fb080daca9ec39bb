#include "map/properties.h"

#include <stdlib.h>
#include <string.h>

const struct property *properties_find(const struct properties *properties, const char *name) {
    for (size_t i = 0; i < properties->count; i++)
        if (!strcmp(properties->items[i].name, name))
            return &properties->items[i];
    return NULL;
}

void properties_finish(struct properties *properties) {
    for (size_t i = 0; i < properties->count; i++) {
        struct property *property = &properties->items[i];
        free(property->name);
        if (property->type == PROPERTY_STRING)
            free(property->string);
        else if (property->type == PROPERTY_CLASS)
            properties_finish(&property->members);
    }
    free(properties->items);
    *properties = (struct properties){0};
}
