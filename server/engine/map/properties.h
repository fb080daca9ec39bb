/* The custom properties that an editor attaches to a map, a layer, a tile or an object. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum property_type { PROPERTY_STRING, PROPERTY_INT, PROPERTY_FLOAT, PROPERTY_BOOL, PROPERTY_CLASS };

/* Zero is an empty set. */
struct properties {
    struct property *items;
    size_t count, capacity;
};

struct property {
    char *name;
    enum property_type type;
    union {
        char *string;
        int64_t integer;
        double number;
        bool boolean;
        struct properties members;
    };
};

const struct property *properties_find(const struct properties *properties, const char *name);

/* A string property with no string yet, in place of any of that name. Null without memory. */
struct property *properties_put(struct properties *properties, const char *name);

void properties_finish(struct properties *properties);
