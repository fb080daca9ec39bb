/* What a game says about one object, and the object that results. */
#pragma once

#include "engine/map/map_def.h"

/* Flags for the fields that have no spare value to mean "not given". */
enum object_field {
    OBJECT_SHAPE = 1 << 0,
    OBJECT_X = 1 << 1,
    OBJECT_Y = 1 << 2,
    OBJECT_W = 1 << 3,
    OBJECT_D = 1 << 4,
    OBJECT_ROTATION = 1 << 5,
    OBJECT_SIZE = 1 << 6,
    OBJECT_OPACITY = 1 << 7,
    OBJECT_VISIBLE = 1 << 8,
};

/* A field that is not given keeps its value. A text whose `bytes` is null is not given. */
struct object_write {
    uint32_t id;    /* 0 to take the next one that is free */
    unsigned given; /* a set of enum object_field */
    struct text layer;
    bool has_layer_index; /* then `layer` is used only in error messages */
    size_t layer_index;
    struct text name, class_name, text;

    enum shape_kind kind;
    isobake_rect rect; /* as grid_shape_rect() has it */
    double degrees;
    const isobake_point *points; /* on the grid */
    size_t point_count;

    uint32_t cell;      /* 0 if it is not given */
    isobake_point size; /* of a tile object, in pixels */
    double opacity;
    bool visible;

    struct properties properties; /* to add or replace */
    struct text_list removed_properties;
};

/* An object and the layer that holds it. */
struct layer_object {
    const struct layer *layer;
    const struct map_object *object;
};

/* A new object for `layer`, without art yet. `old.object` is the one with that id, or null. */
struct map_object *object_from_write(const struct map_def *def, const struct layer *layer,
                                     struct layer_object old, const struct object_write *write,
                                     struct fault *fault);

/* Whether a game could tell no difference between two objects of one layer. */
bool objects_equal(const struct map_object *a, const struct map_object *b);
