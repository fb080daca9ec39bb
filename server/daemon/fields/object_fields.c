#include "daemon/fields/object_fields.h"

#include "daemon/fields/map_fields.h"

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
