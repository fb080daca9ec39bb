#include "engine/map/object.h"

#include <stdlib.h>

struct map_object *object_create(void) {
    struct map_object *object = malloc(sizeof *object);
    if (object)
        *object = (struct map_object){.references = 1, .visible = true, .opacity = 1};
    return object;
}

static bool copy_shape(struct shape *copy, const struct shape *shape) {
    *copy = *shape;
    copy->points = shape->point_count ? calloc(shape->point_count, sizeof *copy->points) : NULL;
    if (copy->points)
        memcpy(copy->points, shape->points, shape->point_count * sizeof *copy->points);
    return copy->points || !shape->point_count;
}

struct map_object *object_copy(const struct map_object *object) {
    struct map_object *copy = object_create();
    if (!copy)
        return NULL;
    copy->id = object->id;
    copy->cell = object->cell;
    copy->visible = object->visible;
    copy->opacity = object->opacity;
    if (copy_shape(&copy->shape, &object->shape) && name_copy(&copy->name, object->name) &&
        name_copy(&copy->class_name, object->class_name) && name_copy(&copy->text, object->text) &&
        properties_merge(&copy->properties, &object->properties) &&
        properties_merge(&copy->text_style, &object->text_style))
        return copy;
    object_unref(copy);
    return NULL;
}

struct map_object *object_ref(struct map_object *object) {
    atomic_fetch_add(&object->references, 1);
    return object;
}

void object_unref(struct map_object *object) {
    if (!object || atomic_fetch_sub(&object->references, 1) != 1)
        return;
    object_art_unref(object->art);
    properties_finish(&object->text_style);
    properties_finish(&object->properties);
    free(object->shape.points);
    free(object->text);
    free(object->class_name);
    free(object->name);
    free(object);
}

size_t object_bytes(const struct map_object *object) {
    return sizeof *object + object->shape.point_count * sizeof(isobake_point) +
           strlen(name_or_empty(object->name)) + strlen(name_or_empty(object->class_name)) +
           strlen(name_or_empty(object->text)) + properties_bytes(&object->properties) +
           properties_bytes(&object->text_style);
}

struct object_art *object_art_ref(struct object_art *art) {
    atomic_fetch_add(&art->references, 1);
    return art;
}

void object_art_unref(struct object_art *art) {
    if (!art || atomic_fetch_sub(&art->references, 1) != 1)
        return;
    tile_animation_destroy(art->animation);
    free(art);
}
