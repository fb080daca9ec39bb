/* One object's own fields, on a layer or among a tile's collision shapes. */
#include "engine/tiled/loader.h"

#include "base/array.h"

#include <stdlib.h>

static bool add_point(struct shape *shape, size_t *capacity, isobake_point point,
                      const struct element *where, struct fault *fault) {
    if (!(fabs(point.x) <= MAP_MAX_OFFSET && fabs(point.y) <= MAP_MAX_OFFSET))
        return FAIL_AT(where, fault, ISOBAKE_BAD_MAP, "a point is not two numbers up to %d",
                       MAP_MAX_OFFSET);
    if (shape->point_count == OBJECT_MAX_POINTS)
        return FAIL_AT(where, fault, ISOBAKE_TOO_LARGE, "there are more than %d points",
                       OBJECT_MAX_POINTS);
    if (!ARRAY_RESERVE(shape->points, *capacity, shape->point_count + 1))
        return fail_no_memory(fault);
    shape->points[shape->point_count++] = point;
    return true;
}

/* Reads "x,y" and the spaces after it. Not a number if that is not there. */
static isobake_point next_point(const char **text) {
    char *comma, *end;
    double x = strtod(*text, &comma);
    if (comma == *text || *comma != ',')
        return (isobake_point){NAN, NAN};
    double y = strtod(comma + 1, &end);
    *text = end + strspn(end, " ");
    return (isobake_point){x, end > comma + 1 ? y : NAN};
}

/* XML has them in one attribute, and JSON in a list. */
static bool read_points(const struct element *list, struct shape *shape, struct fault *fault) {
    size_t capacity = 0;
    for (const char *text = element_string(list, "points", ""); *text;)
        if (!add_point(shape, &capacity, next_point(&text), list, fault))
            return false;
    element_for_each (item, list, NULL, NULL) {
        isobake_point point = {0};
        if (!element_number(item, "x", -HUGE_VAL, HUGE_VAL, &point.x, fault) ||
            !element_number(item, "y", -HUGE_VAL, HUGE_VAL, &point.y, fault) ||
            !add_point(shape, &capacity, point, item, fault))
            return false;
    }
    return true;
}

static bool read_text(struct loader *loader, const struct element *text,
                      struct map_object *object) {
    static const struct {
        const char *name, *type;
    } settings[] = {{"fontfamily", "string"}, {"pixelsize", "int"}, {"color", "string"},
                    {"halign", "string"},     {"valign", "string"}, {"wrap", "bool"},
                    {"bold", "bool"},         {"italic", "bool"},   {"underline", "bool"},
                    {"strikeout", "bool"},    {"kerning", "bool"}};
    const char *content = text->kind == ELEMENT_TAG ? text->text : element_string(text, "text", "");
    if (!name_copy(&object->text, content))
        return fail_no_memory(loader->fault);
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        const struct element *value = element_child(text, settings[i].name);
        if (value &&
            !read_property(loader, value->name, settings[i].type, NULL, value, &object->text_style))
            return false;
    }
    return true;
}

/* The child that says which shape the object has. A rectangle has none. */
static const struct element *find_shape(const struct element *element, enum shape_kind *kind) {
    for (enum shape_kind each = SHAPE_ELLIPSE; each < SHAPE_TILE; each++) {
        const struct element *child = element_child(element, shape_kind_name(each));
        if (child && (child->kind != ELEMENT_BOOL || !strcmp(child->text, "true"))) {
            *kind = each;
            return child;
        }
    }
    return NULL;
}

static bool read_shape(struct loader *loader, const struct element *model,
                       const struct element *element, struct map_object *object) {
    struct shape *shape = &object->shape;
    if (object->cell) {
        shape->kind = SHAPE_TILE;
        return true;
    }
    const struct element *child = find_shape(element, &shape->kind);
    if (!child)
        child = find_shape(model, &shape->kind);
    if (shape->kind == SHAPE_TEXT)
        return read_text(loader, child, object);
    return !shape_has_points(shape->kind) || read_points(child, shape, loader->fault);
}

/* Overwrites what the element sets, so an object is read over its template. */
static bool read_fields(struct loader *loader, const struct element *element,
                        struct map_object *object) {
    const double most = MAP_MAX_OFFSET;
    struct fault *fault = loader->fault;
    struct shape *shape = &object->shape;
    int32_t id = (int32_t)object->id;
    if (!element_int(element, "id", 0, INT32_MAX, &id, fault))
        return false;
    object->id = (uint32_t)id;
    return element_number(element, "x", -most, most, &shape->x, fault) &&
           element_number(element, "y", -most, most, &shape->y, fault) &&
           element_number(element, "width", -most, most, &shape->w, fault) &&
           element_number(element, "height", -most, most, &shape->h, fault) &&
           element_number(element, "rotation", -HUGE_VAL, HUGE_VAL, &shape->degrees, fault) &&
           element_number(element, "opacity", -HUGE_VAL, HUGE_VAL, &object->opacity, fault) &&
           element_bool(element, "visible", &object->visible, fault) &&
           read_name(loader, element, "name", &object->name) &&
           read_class(loader, element, &object->class_name) &&
           read_properties(loader, element, &object->properties);
}

bool read_object(struct loader *loader, const struct element *model, const struct element *element,
                 struct map_object *object, bool *usable) {
    *usable = read_fields(loader, model, object) && read_fields(loader, element, object) &&
              read_shape(loader, model, element, object);
    object->shape.degrees = fmod(object->shape.degrees, 360);
    if (*usable)
        return loader_charge_text(loader, element,
                                  object->shape.point_count * sizeof(isobake_point) +
                                      strlen(name_or_empty(object->text)));
    if (object->cell || loader->fault->status == ISOBAKE_NO_MEMORY ||
        loader->used.property_bytes > TILED_MAX_PROPERTY_BYTES)
        return false;
    loader_warn(loader, WARNING_SHAPE, element, "a shape is left out: %s", loader->fault->message);
    return true;
}
