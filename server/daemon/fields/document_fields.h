/* Turns a request's fields into the elements that a Tiled file in JSON would have given, so that a
 * map from memory goes through the same loader. Each call adds to the builder's open element. */
#pragma once

#include "engine/tiled/builder.h"
#include "wire/reader.h"

enum field_kind { FIELD_TEXT, FIELD_WORD, FIELD_BOOL, FIELD_INT, FIELD_NUMBER, FIELD_COLOR };

/* A field that differs from Tiled's only in its name. */
struct document_field {
    const char *key, *tiled_name; /* a null key ends a table */
    enum field_kind kind;
    double min, max;
    const char *words; /* those that a FIELD_WORD may be, with ", " between them */
    bool is_required;
};

bool copy_fields(struct builder *builder, const wire_value *map,
                 const struct document_field *table);

bool add_string(struct builder *builder, const char *name, const char *value);
bool add_number(struct builder *builder, const char *name, double value);

/* Copies the optional `properties` of `map`. With `sorted`, it adds the property "sorted" as
 * true. */
bool copy_properties(struct builder *builder, const wire_value *map, bool sorted);

/* Copies the optional `image` of `map`, and its `transparent_color`. */
bool copy_image(struct builder *builder, const wire_value *map);

/* Adds one member of a list to the object that is open for it. */
typedef bool item_copier(struct builder *builder, const wire_value *item, void *context);

/* Copies the optional list `key` of `map`, whose members must be maps. */
bool copy_list(struct builder *builder, const wire_value *map, const char *key,
               const char *tiled_name, item_copier *copy, void *context);
