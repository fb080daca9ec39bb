#include "client/object_fields.h"

#include "base/array.h"
#include "base/sized_struct.h"
#include "client/change_request.h"
#include "client/property_fields.h"

#include <math.h>

static const char *const shape_words[] = {
    [ISOBAKE_SHAPE_UNSET] = "",          [ISOBAKE_SHAPE_RECTANGLE] = "rectangle",
    [ISOBAKE_SHAPE_ELLIPSE] = "ellipse", [ISOBAKE_SHAPE_CAPSULE] = "capsule",
    [ISOBAKE_SHAPE_TEXT] = "text",       [ISOBAKE_SHAPE_POINT] = "point",
    [ISOBAKE_SHAPE_POLYGON] = "polygon", [ISOBAKE_SHAPE_POLYLINE] = "polyline",
    [ISOBAKE_SHAPE_TILE] = "tile"};

static int32_t cell_index(double position) {
    return (int32_t)fmax(INT32_MIN, fmin(floor(position), INT32_MAX));
}

static void read_geometry(struct result *result, const wire_value *map, isobake_object *object) {
    int shape = result_choice(result, map, "shape", shape_words, COUNT_OF(shape_words));
    object->shape = shape < (int)COUNT_OF(shape_words) ? (isobake_shape)shape : ISOBAKE_SHAPE_UNSET;
    object->x = result_optional_number(result, map, "x");
    object->y = result_optional_number(result, map, "y");
    object->w = result_optional_number(result, map, "w");
    object->d = result_optional_number(result, map, "d");
    object->rotation = result_optional_number(result, map, "rotation");
    const wire_value *cell = wire_find(map, "cell");
    object->cell = cell ? result_as_tile(result, cell, "cell")
                        : (isobake_tile){cell_index(object->x), cell_index(object->y)};

    struct wire_list list = result_optional_list(result, map, "points");
    isobake_point *points = result_allocate(result, list.count, sizeof *points);
    for (size_t i = 0; points && i < list.count; i++)
        points[i] = result_as_point(result, &list.items[i], "a point");
    object->points = points;
    object->point_count = list.count;
}

static void read_object(struct result *result, const wire_value *map, void *member) {
    isobake_object *object = member;
    object->id = result_int(result, map, "id", 0, INT64_MAX);
    object->name = result_string_or(result, map, "name", "");
    object->class_name = result_string_or(result, map, "class", "");
    object->layer = result_string_or(result, map, "layer", "");
    read_geometry(result, map, object);
    object->tile = (uint32_t)result_optional_int(result, map, "tile", 0, UINT32_MAX);
    object->visible = result_bool_or(result, map, "visible", true);
    const wire_value *size = wire_find(map, "size");
    isobake_point pixels = size ? result_as_point(result, size, "size") : (isobake_point){0};
    object->image_w = pixels.x;
    object->image_h = pixels.y;
    object->opacity =
        wire_find(map, "opacity") ? result_optional_number(result, map, "opacity") : 1;
    object->text = result_string_or(result, map, "text", "");
    object->properties = result_properties(result, map);
}

const isobake_object *result_objects(struct result *result, struct wire_list objects) {
    return result_linked_list(result, objects, sizeof(isobake_object), read_object);
}

void put_point(struct wire_writer *out, const char *key, double x, double y) {
    wire_open_array(out, key);
    wire_put_double(out, NULL, x);
    wire_put_double(out, NULL, y);
    wire_close(out);
}

static void put_geometry(struct wire_writer *out, const isobake_object_def *object,
                         const char *depth_key) {
    if (object->shape)
        wire_put_string(out, "shape", shape_words[object->shape]);
    if (object->x != 0 || object->y != 0 || object->even_if_zero & ISOBAKE_OBJECT_POSITION) {
        wire_put_double(out, "x", object->x);
        wire_put_double(out, "y", object->y);
    }
    if (object->w != 0 || object->d != 0 || object->even_if_zero & ISOBAKE_OBJECT_SIDES) {
        wire_put_double(out, "w", object->w);
        wire_put_double(out, depth_key, object->d);
    }
    if (object->rotation != 0 || object->even_if_zero & ISOBAKE_OBJECT_ROTATION)
        wire_put_double(out, "rotation", object->rotation);
    if (!object->point_count)
        return;
    wire_open_array(out, "points");
    for (size_t i = 0; i < object->point_count; i++)
        put_point(out, NULL, object->points[i].x, object->points[i].y);
    wire_close(out);
}

static bool put_object(struct wire_writer *out, const isobake_object_def *object,
                       const char *depth_key, struct fault *fault) {
    if ((size_t)object->shape >= COUNT_OF(shape_words))
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "%d is no shape", (int)object->shape);
    if (!request_check_array(object->points, object->point_count, "points", fault))
        return false;
    if (object->id)
        wire_put_int(out, "id", object->id);
    request_put_string(out, "name", object->name);
    request_put_string(out, "class", object->class_name);
    request_put_string(out, "layer", object->layer);
    put_geometry(out, object, depth_key);
    if (object->tile)
        wire_put_int(out, "tile", object->tile);
    if (object->hidden || object->even_if_zero & ISOBAKE_OBJECT_HIDDEN)
        wire_put_bool(out, "visible", !object->hidden);
    if (object->image_w != 0 || object->image_h != 0)
        put_point(out, "size", object->image_w, object->image_h);
    if (object->opacity != 0 || object->even_if_zero & ISOBAKE_OBJECT_OPACITY)
        wire_put_double(out, "opacity", object->opacity);
    request_put_string(out, "text", object->text);
    return put_properties(out, object->properties, fault);
}

bool put_objects(struct wire_writer *out, enum object_list list, const isobake_object_def *objects,
                 size_t count, struct fault *fault) {
    const char *key = list == TILE_SHAPES ? "shapes" : "objects";
    if (!sized_array_check(objects, count, key, fault))
        return false;
    wire_open_array(out, key);
    for (size_t i = 0; i < count; i++) {
        isobake_object_def known;
        sized_array_read(&known, sizeof known, objects, i);
        if (list != CHANGED_OBJECTS)
            known.even_if_zero |= ISOBAKE_OBJECT_POSITION;
        wire_open_map(out, NULL);
        if (!put_object(out, &known, list == TILE_SHAPES ? "h" : "d", fault)) {
            fault_prefix(fault, "%s[%zu]", key, i);
            return false;
        }
        wire_close(out);
    }
    wire_close(out);
    return true;
}
