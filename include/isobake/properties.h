/* The custom properties of a map, a layer, a tile or an object. Any thread may call these. */
#ifndef ISOBAKE_PROPERTIES_H
#define ISOBAKE_PROPERTIES_H

#include <isobake/status.h>

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The values never change, and later releases may add more. */
typedef enum isobake_property_type {
    ISOBAKE_PROPERTY_STRING = 0, /* also Tiled's colours and files */
    ISOBAKE_PROPERTY_INT = 1,    /* also Tiled's references to objects */
    ISOBAKE_PROPERTY_FLOAT = 2,
    ISOBAKE_PROPERTY_BOOL = 3,
    ISOBAKE_PROPERTY_CLASS = 4,
    ISOBAKE_PROPERTY_REMOVE = 5, /* in isobake_put_objects(): removes the property of this name */
} isobake_property_type;

typedef struct isobake_properties {
    const struct isobake_property *items; /* An array, in the file's order. */
    size_t count;                         /* Its length. */
} isobake_properties;

/* One named value. The struct's size never changes. */
typedef struct isobake_property {
    const char *name;           /* Its name. Never null. */
    isobake_property_type type; /* Which of the next three holds the value. */
    const char *string;         /* The value of a string. */
    double number;              /* The value of an int or a float; for a bool, 0 or 1. */
    isobake_properties members; /* The members of a class. */
} isobake_property;

/* The property of that name, or null. */
ISOBAKE_API const isobake_property *isobake_find_property(isobake_properties properties,
                                                          const char *name);

/* These give `fallback` if there is no property of that name and type. A number is an int or a
 * float. */
ISOBAKE_API const char *isobake_property_string(isobake_properties properties, const char *name,
                                                const char *fallback);
ISOBAKE_API double isobake_property_number(isobake_properties properties, const char *name,
                                           double fallback);
ISOBAKE_API bool isobake_property_bool(isobake_properties properties, const char *name,
                                       bool fallback);

#define ISOBAKE_COLOR_BYTES 10 /* "#rrggbbaa" and its NUL */

/* Tiled writes a colour as "#aarrggbb" or "#rrggbb". This writes it to `color` in the order that
 * lights, tints and sprites take, "#rrggbbaa", and gives that. It gives `fallback` if the property
 * is missing or is no colour. */
ISOBAKE_API const char *isobake_property_color(isobake_properties properties, const char *name,
                                               const char *fallback,
                                               char color[ISOBAKE_COLOR_BYTES]);

#ifdef __cplusplus
}
#endif
#endif
