/* The custom properties that an editor attaches to a map, a layer, a tile or an object. */
#pragma once

#include "base/text.h"

#include <stdint.h>

enum { MAX_PROPERTIES = 4096 }; /* of one map, layer, tile or object */

enum property_type { PROPERTY_STRING, PROPERTY_INT, PROPERTY_FLOAT, PROPERTY_BOOL, PROPERTY_CLASS };

/* The editor's types that are a string, an integer or a class here. Only saving needs them. */
enum property_subtype { SUBTYPE_NONE, SUBTYPE_COLOR, SUBTYPE_FILE, SUBTYPE_OBJECT, SUBTYPE_LIST };

/* Zero is an empty set. */
struct properties {
    struct property *items;
    size_t count, capacity;
};

struct property {
    char *name;
    enum property_type type;
    enum property_subtype subtype;
    char *custom_type; /* the name of its class or enum in the editor, or null */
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

/* False without memory. */
bool properties_put_bool(struct properties *properties, const char *name, bool value);

/* Tiled's word for its type. */
const char *property_type_name(const struct property *property);

void properties_remove(struct properties *properties, struct text name);

/* Copies those of `more`, in place of any of the same name. False without memory. */
bool properties_merge(struct properties *properties, const struct properties *more);

bool properties_equal(const struct properties *a, const struct properties *b);
size_t properties_bytes(const struct properties *properties);
void properties_finish(struct properties *properties);

/* Names and classes are on the heap, and null where they are empty. Setting one frees the old one,
 * and is false without memory. */
bool name_set(char **name, struct text text);

static inline const char *name_or_empty(const char *name) {
    return name ? name : "";
}

static inline bool name_copy(char **name, const char *other) {
    return name_set(name, text_of(name_or_empty(other)));
}
