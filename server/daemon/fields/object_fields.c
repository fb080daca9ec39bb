#include "daemon/fields/object_fields.h"

#include "base/array.h"
#include "daemon/fields/map_fields.h"
#include "daemon/fields/property_fields.h"
#include "engine/jobs/deferred_free.h"
#include "engine/map/object_edit.h"

#include <stdlib.h>

bool decode_shape_kind(const wire_value *value, enum shape_kind *kind, struct fault *fault) {
    struct text name;
    if (!wire_as_text(value, "shape", &name, fault))
        return false;
    for (*kind = 0; *kind < SHAPE_KINDS; ++*kind)
        if (text_is(name, shape_kind_name(*kind)))
            return true;
    return FAIL(fault, ISOBAKE_BAD_REQUEST,
                "shape is '%.*s', not rectangle, ellipse, capsule, text, point, polygon, polyline "
                "or tile",
                TEXT_ARG(name));
}

/* Notes in the write that the field is there. */
static const wire_value *find_given(const wire_value *item, const char *key,
                                    enum object_field field, struct object_write *write) {
    const wire_value *value = wire_find(item, key);
    write->given |= value ? field : 0;
    return value;
}

static bool decode_number(const wire_value *item, const char *key, enum object_field field,
                          struct object_write *write, double *out, struct fault *fault) {
    const wire_value *value = find_given(item, key, field, write);
    return !value || wire_as_finite(value, key, out, fault);
}

static bool decode_points(struct task *task, const wire_value *field, struct object_write *write) {
    struct wire_list list;
    if (!wire_as_list(field, "points", &list, &task->fault))
        return false;
    if (list.count > OBJECT_MAX_POINTS)
        return FAIL(&task->fault, ISOBAKE_TOO_LARGE, "points may have %d at most",
                    OBJECT_MAX_POINTS);
    isobake_point *points = task_new_array(task, list.count, sizeof *points);
    for (size_t i = 0; points && i < list.count; i++)
        if (!decode_point(&list.items[i], "each of points", &points[i], &task->fault))
            return false;
    write->points = points;
    write->point_count = list.count;
    return points != NULL;
}

static bool decode_geometry(struct task *task, const wire_value *item, struct object_write *write) {
    struct fault *fault = &task->fault;
    const wire_value *shape = find_given(item, "shape", OBJECT_SHAPE, write);
    const wire_value *points = wire_find(item, "points");
    return (!shape || decode_shape_kind(shape, &write->kind, fault)) &&
           decode_number(item, "x", OBJECT_X, write, &write->rect.x, fault) &&
           decode_number(item, "y", OBJECT_Y, write, &write->rect.y, fault) &&
           decode_number(item, "w", OBJECT_W, write, &write->rect.w, fault) &&
           decode_number(item, "d", OBJECT_D, write, &write->rect.h, fault) &&
           ((write->rect.w >= 0 && write->rect.h >= 0) ||
            FAIL(fault, ISOBAKE_BAD_REQUEST, "w and d must be 0 or more")) &&
           decode_number(item, "rotation", OBJECT_ROTATION, write, &write->degrees, fault) &&
           (!points || decode_points(task, points, write));
}

static bool decode_appearance(const wire_value *item, struct object_write *write,
                              struct fault *fault) {
    const wire_value *size = find_given(item, "size", OBJECT_SIZE, write);
    const wire_value *visible = find_given(item, "visible", OBJECT_VISIBLE, write);
    int64_t cell = 0;
    if (!wire_optional_int(item, "tile", 0, UINT32_MAX, &cell, fault))
        return false;
    write->cell = (uint32_t)cell;
    return (!size || decode_point(size, "size", &write->size, fault)) &&
           (!visible || wire_as_bool(visible, "visible", &write->visible, fault)) &&
           decode_number(item, "opacity", OBJECT_OPACITY, write, &write->opacity, fault) &&
           ((write->opacity >= 0 && write->opacity <= 1) ||
            FAIL(fault, ISOBAKE_BAD_REQUEST, "opacity must be from 0 to 1"));
}

/* The names of the properties that are nil. The map has been checked already. */
static bool list_removed(struct task *task, const wire_value *properties, struct text_list *names) {
    if (!properties)
        return true;
    struct text *items = task_new_array(task, properties->via.map.size, sizeof *items);
    names->items = items;
    for (uint32_t i = 0; items && i < properties->via.map.size; i++) {
        msgpack_object_kv *member = &properties->via.map.ptr[i];
        if (member->val.type == MSGPACK_OBJECT_NIL &&
            !wire_as_text(wire_key(member), "a name", &items[names->count++], &task->fault))
            return false;
    }
    return items != NULL;
}

static bool decode_write(struct task *task, const wire_value *item, struct object_write *write) {
    struct fault *fault = &task->fault;
    const wire_value *id_field = wire_find(item, "id");
    int64_t id = 0;
    if (!wire_expect_map(item, "an object", fault) ||
        ((id_field || !write->has_layer_index) &&
         !wire_as_int(id_field, "id", 1, INT32_MAX, &id, fault)))
        return false;
    write->id = (uint32_t)id;

    /* What get_objects gave can be sent back as it is. */
    wire_accept(item, "layer");
    wire_accept(item, "cell");
    return (write->has_layer_index || decode_plain_text(item, "layer", &write->layer, fault)) &&
           decode_plain_text(item, "name", &write->name, fault) &&
           decode_plain_text(item, "class", &write->class_name, fault) &&
           decode_plain_text(item, "text", &write->text, fault) &&
           decode_geometry(task, item, write) && decode_appearance(item, write, fault) &&
           decode_properties(item, &write->properties, fault) &&
           list_removed(task, wire_find(item, "properties"), &write->removed_properties);
}

bool decode_object_writes(struct task *task, struct wire_list list,
                          const struct object_write *model, struct object_writes *writes) {
    if (writes->count + list.count > MAP_MAX_OBJECTS)
        return FAIL(&task->fault, ISOBAKE_TOO_LARGE, "there are more than %d objects",
                    MAP_MAX_OBJECTS);
    if (!ARRAY_RESERVE(writes->items, writes->capacity, writes->count + list.count))
        return fail_no_memory(&task->fault);
    for (size_t i = 0; i < list.count; i++) {
        struct object_write *write = &writes->items[writes->count++];
        *write = *model;
        if (!decode_write(task, &list.items[i], write)) {
            fault_prefix(&task->fault, "objects[%zu]", i);
            return false;
        }
    }
    return true;
}

static void finish_writes(void *value) {
    const struct object_writes *writes = value;
    for (size_t i = 0; i < writes->count; i++)
        properties_finish(&writes->items[i].properties);
    free(writes->items);
}

void object_writes_finish(struct task *task, struct object_writes *writes) {
    deferred_finish(
        pool_if_large(engine_of(task)->runner.background, writes->count * sizeof *writes->items),
        finish_writes, writes, sizeof *writes);
}

void encode_merged_properties(struct wire_writer *reply, const struct tile *tile,
                              const struct map_object *object) {
    wire_open_map(reply, "properties");
    for (size_t i = 0; tile && i < tile->properties.count; i++)
        if (!object || !properties_find(&object->properties, tile->properties.items[i].name))
            encode_property(reply, &tile->properties.items[i]);
    for (size_t i = 0; object && i < object->properties.count; i++)
        encode_property(reply, &object->properties.items[i]);
    wire_close(reply);
}

static void encode_point(struct wire_writer *reply, const char *key, isobake_point point) {
    wire_open_array(reply, key);
    wire_put_double(reply, NULL, point.x);
    wire_put_double(reply, NULL, point.y);
    wire_close(reply);
}

static void encode_geometry(struct wire_writer *reply, const struct grid_shape *placed) {
    const struct shape *shape = placed->shape;
    isobake_rect rect = grid_shape_rect(placed);
    wire_put_string(reply, "shape", shape_kind_name(shape->kind));
    wire_put_double(reply, "x", rect.x);
    wire_put_double(reply, "y", rect.y);
    wire_put_double(reply, "w", rect.w);
    wire_put_double(reply, "d", rect.h);
    wire_put_double(reply, "rotation", shape->degrees);
    wire_open_array(reply, "points");
    for (size_t i = 0; i < shape->point_count; i++)
        encode_point(reply, NULL, grid_shape_point(placed, shape->points[i]));
    for (int corner = 0; corner < 4 && grid_shape_is_slanted(placed); corner++)
        encode_point(reply, NULL, grid_shape_corner(placed, corner));
    wire_close(reply);
}

void encode_object(struct wire_writer *reply, const struct map_def *def,
                   const struct map_object *object, const struct grid_shape *placed) {
    const struct tile *tile = tileset_find(&def->tileset, object->cell);
    const struct shape *shape = &object->shape;
    wire_put_int(reply, "id", object->id);
    wire_put_string(reply, "name", name_or_empty(object->name));
    wire_put_string(reply, "class", object_class(def, object));
    encode_geometry(reply, placed);
    wire_put_int(reply, "tile", object->cell);
    wire_put_bool(reply, "visible", object->visible);
    if (tile) {
        encode_point(reply, "size",
                     (isobake_point){shape->w != 0 ? shape->w : tile->image.w,
                                     shape->h != 0 ? shape->h : tile->image.h});
        wire_put_double(reply, "opacity", fmax(0, fmin(object->opacity, 1)));
    }
    if (shape->kind == SHAPE_TEXT)
        wire_put_string(reply, "text", name_or_empty(object->text));
    encode_merged_properties(reply, tile, object);
}
