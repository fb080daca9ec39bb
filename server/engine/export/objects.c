#include "engine/export/exporter.h"

#include <stdlib.h>

static void write_json_points(struct markup *out, const struct shape *shape) {
    markup_open_list(out, shape_kind_name(shape->kind));
    for (size_t i = 0; i < shape->point_count; i++) {
        markup_open(out, "point");
        markup_number(out, "x", shape->points[i].x);
        markup_number(out, "y", shape->points[i].y);
        markup_close(out);
    }
    markup_close_list(out);
}

static void write_xml_points(struct markup *out, const struct shape *shape) {
    char *text = calloc(shape->point_count + 1, (size_t)2 * NUMBER_BYTES), *end = text;
    if (!text) {
        out->failed = !fail_no_memory(out->fault);
        return;
    }
    for (size_t i = 0; i < shape->point_count; i++) {
        char number[NUMBER_BYTES];
        end = stpcpy(stpcpy(end, i ? " " : ""), format_number(shape->points[i].x, number));
        end = stpcpy(stpcpy(end, ","), format_number(shape->points[i].y, number));
    }
    markup_open(out, shape_kind_name(shape->kind));
    markup_string(out, "points", text);
    markup_close(out);
    free(text);
}

static void write_text(struct markup *out, const struct map_object *object) {
    markup_open_child(out, "text");
    for (size_t i = 0; i < object->text_style.count; i++) {
        const struct property *setting = &object->text_style.items[i];
        if (setting->type == PROPERTY_STRING)
            markup_string(out, setting->name, setting->string);
        else if (setting->type == PROPERTY_INT)
            markup_int(out, setting->name, setting->integer);
        else if (setting->type == PROPERTY_BOOL)
            markup_bool(out, setting->name, setting->boolean);
    }
    markup_content(out, "text", name_or_empty(object->text));
    markup_close(out);
}

static void write_shape(struct markup *out, const struct map_object *object) {
    enum shape_kind kind = object->shape.kind;
    if (kind == SHAPE_RECTANGLE || kind == SHAPE_TILE)
        return;
    if (kind == SHAPE_TEXT) {
        write_text(out, object);
    } else if (shape_has_points(kind)) {
        (out->json ? write_json_points : write_xml_points)(out, &object->shape);
    } else if (out->json) {
        markup_bool(out, shape_kind_name(kind), true);
    } else {
        markup_open(out, shape_kind_name(kind));
        markup_close(out);
    }
}

static void write_object(struct markup *out, const struct tileset *tiles,
                         const struct map_object *object) {
    const struct shape *shape = &object->shape;
    const struct tile *tile = tileset_find(tiles, object->cell);
    markup_open(out, "object");
    markup_int(out, "id", object->id);
    markup_name(out, "name", object->name);
    markup_name(out, "type", object->class_name); /* every release of Tiled reads this name */
    if (tile)
        markup_int(out, "gid", object->cell);
    markup_number(out, "x", shape->x);
    markup_number(out, "y", shape->y);
    markup_number(out, "width", tile && shape->w == 0 ? tile->image.w : shape->w);
    markup_number(out, "height", tile && shape->h == 0 ? tile->image.h : shape->h);
    if (shape->degrees != 0)
        markup_number(out, "rotation", shape->degrees);
    if (object->opacity != 1)
        markup_number(out, "opacity", object->opacity);
    if (out->json || !object->visible)
        markup_bool(out, "visible", object->visible);
    write_properties(out, &object->properties);
    write_shape(out, object);
    markup_close(out);
}

void write_objects(struct exporter *exporter, struct map_object *const *objects, size_t count) {
    struct markup *out = &exporter->out;
    markup_open_list(out, "objects");
    for (size_t i = 0; i < count && !out->failed; i++)
        write_object(out, &exporter->map->def->tileset, objects[i]);
    markup_close_list(out);
}
