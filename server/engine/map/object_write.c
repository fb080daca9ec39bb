#include "engine/map/object_write.h"

#include "engine/map/object_shape.h"

#include <stdlib.h>

/* In pixels or degrees. It is far above the error of going to the grid and back. */
#define TOLERANCE 1e-6

/* A shape that is being made. It starts as a copy of the old one, if there is one. */
struct shape_maker {
    const struct map_def *def;
    const struct layer *layer;
    const struct object_write *write;
    struct shape *shape;
    struct grid_shape old; /* its `shape` is null for a new object */
    isobake_rect rect;     /* the write's, with what it lacks from the old shape */
    struct fault *fault;
};

static bool is_near(double a, double b) {
    return fabs(a - b) <= TOLERANCE;
}

static bool shapes_equal(const struct shape *a, const struct shape *b) {
    bool equal = a->kind == b->kind && a->point_count == b->point_count && is_near(a->x, b->x) &&
                 is_near(a->y, b->y) && is_near(a->w, b->w) && is_near(a->h, b->h) &&
                 is_near(remainder(a->degrees - b->degrees, 360), 0);
    for (size_t i = 0; equal && i < a->point_count; i++)
        equal = is_near(a->points[i].x, b->points[i].x) && is_near(a->points[i].y, b->points[i].y);
    return equal;
}

static bool names_equal(const char *a, const char *b) {
    return !strcmp(name_or_empty(a), name_or_empty(b));
}

bool objects_equal(const struct map_object *a, const struct map_object *b) {
    return a->cell == b->cell && a->visible == b->visible && a->opacity == b->opacity &&
           names_equal(a->name, b->name) && names_equal(a->class_name, b->class_name) &&
           names_equal(a->text, b->text) && shapes_equal(&a->shape, &b->shape) &&
           properties_equal(&a->properties, &b->properties);
}

/* Rounds away the error of converting to the grid and back, so that 12.5 stays 12.5. */
static double tidy(double pixels) {
    return round(pixels * 1e8) / 1e8 + 0.0;
}

static isobake_point pixels_of(const struct shape_maker *maker, isobake_point on_grid) {
    struct affine to_pixels = affine_inverse(layer_pixels_to_grid(maker->def, maker->layer));
    return affine_point(&to_pixels, on_grid);
}

static void move_to(const struct shape_maker *maker, isobake_point position) {
    isobake_point pixels = pixels_of(maker, position);
    maker->shape->x = tidy(pixels.x);
    maker->shape->y = tidy(pixels.y);
}

/* Keeps the shape's form, and moves it as far as the write moves its rectangle. */
static void translate(const struct shape_maker *maker) {
    isobake_rect former = grid_shape_rect(&maker->old);
    isobake_point position = grid_shape_corner(&maker->old, 0);
    move_to(maker, (isobake_point){position.x + maker->rect.x - former.x,
                                   position.y + maker->rect.y - former.y});
}

/* The shape's position and rotation are set already. */
static bool set_points(const struct shape_maker *maker, const isobake_point *points, size_t count) {
    struct shape *shape = maker->shape;
    struct grid_shape placed = shape_on_layer(maker->def, maker->layer, shape);
    free(shape->points);
    shape->points = calloc(count, sizeof *points);
    shape->point_count = shape->points ? count : 0;
    for (size_t i = 0; i < shape->point_count; i++)
        shape->points[i] = grid_shape_own_point(&placed, points[i]);
    return shape->points || fail_no_memory(maker->fault);
}

static bool make_line(const struct shape_maker *maker) {
    const struct object_write *write = maker->write;
    move_to(maker, (isobake_point){maker->rect.x, maker->rect.y});
    if (write->point_count)
        return set_points(maker, write->points, write->point_count);
    return maker->shape->point_count || FAIL(maker->fault, ISOBAKE_BAD_REQUEST, "a %s needs points",
                                             shape_kind_name(maker->shape->kind));
}

/* How far one side of a frame is turned from where it would lie without a rotation. */
static double turn_of_side(const struct shape_maker *maker, int corner, isobake_point axis) {
    struct affine to_screen = object_pixels_to_screen(maker->def);
    isobake_point end = pixels_of(maker, maker->write->points[corner]);
    isobake_point side = affine_direction(
        &to_screen, (isobake_point){end.x - maker->shape->x, end.y - maker->shape->y});
    axis = affine_direction(&to_screen, axis);
    if (is_near(hypot(side.x, side.y), 0))
        return NAN;
    return remainder((atan2(side.y, side.x) - atan2(axis.y, axis.x)) * 180 / M_PI, 360);
}

static bool fit_frame(const struct shape_maker *maker) {
    const isobake_point *corners = maker->write->points;
    struct shape *shape = maker->shape;
    if (maker->write->point_count != 4)
        return FAIL(maker->fault, ISOBAKE_BAD_REQUEST, "the points of a %s are its 4 corners",
                    shape_kind_name(shape->kind));
    move_to(maker, corners[0]);
    double degrees = turn_of_side(maker, 1, (isobake_point){1, 0});
    if (isnan(degrees))
        degrees = turn_of_side(maker, 3, (isobake_point){0, 1});
    shape->degrees = isnan(degrees) ? 0 : tidy(degrees);

    struct grid_shape placed = shape_on_layer(maker->def, maker->layer, shape);
    isobake_point far = grid_shape_own_point(&placed, corners[2]);
    shape->w = round(far.x / TOLERANCE) / round(1 / TOLERANCE);
    shape->h = round(far.y / TOLERANCE) / round(1 / TOLERANCE);
    for (int i = 0; i < 4; i++) {
        isobake_point corner = grid_shape_corner(&placed, i);
        if (!(hypot(corner.x - corners[i].x, corner.y - corners[i].y) < 1e-3))
            return FAIL(maker->fault, ISOBAKE_BAD_REQUEST,
                        "Tiled has no %s with these corners: make it a polygon",
                        shape_kind_name(shape->kind));
    }
    return true;
}

/* On a staggered map Tiled's frames lie along the screen, so one along the grid is a polygon. */
static bool make_staggered_frame(const struct shape_maker *maker) {
    isobake_rect rect = maker->rect;
    if (maker->shape->kind != SHAPE_RECTANGLE)
        return FAIL(maker->fault, ISOBAKE_BAD_REQUEST,
                    "on a staggered map, give the corners of the %s's frame as points",
                    shape_kind_name(maker->shape->kind));
    maker->shape->kind = SHAPE_POLYGON;
    return set_points(maker,
                      (isobake_point[]){{rect.x, rect.y},
                                        {rect.x + rect.w, rect.y},
                                        {rect.x + rect.w, rect.y + rect.h},
                                        {rect.x, rect.y + rect.h}},
                      4);
}

static bool make_frame(const struct shape_maker *maker) {
    const struct object_write *write = maker->write;
    const struct shape *old = maker->old.shape;
    struct shape *shape = maker->shape;
    if (write->point_count)
        return fit_frame(maker);
    bool keeps_form = old && shape_has_frame(old->kind) && !(write->given & (OBJECT_W | OBJECT_D));
    shape->degrees = keeps_form ? old->degrees : 0;
    if (write->given & OBJECT_ROTATION && !is_near(write->degrees, shape->degrees))
        return FAIL(maker->fault, ISOBAKE_BAD_REQUEST, "to turn a %s, give its corners as points",
                    shape_kind_name(shape->kind));
    if (keeps_form) {
        translate(maker);
        return true;
    }
    move_to(maker, (isobake_point){maker->rect.x, maker->rect.y});
    bool is_staggered = maker->def->stagger != STAGGER_NONE;
    shape->w = is_staggered ? 0 : tidy(maker->rect.w * maker->def->grid.tile_h);
    shape->h = is_staggered ? 0 : tidy(maker->rect.h * maker->def->grid.tile_h);
    return !is_staggered || (maker->rect.w == 0 && maker->rect.h == 0) ||
           make_staggered_frame(maker);
}

static enum shape_kind kind_of(const struct object_write *write, const struct shape *old) {
    if (write->given & OBJECT_SHAPE)
        return write->kind;
    if (write->cell)
        return SHAPE_TILE;
    if (old)
        return old->kind;
    return write->point_count                     ? SHAPE_POLYGON
           : write->text.bytes                    ? SHAPE_TEXT
           : write->given & (OBJECT_W | OBJECT_D) ? SHAPE_RECTANGLE
                                                  : SHAPE_POINT;
}

static bool choose_rect(struct shape_maker *maker) {
    const struct object_write *write = maker->write;
    isobake_rect *rect = &maker->rect;
    if (maker->old.shape)
        *rect = grid_shape_rect(&maker->old);
    else if (write->point_count)
        *rect = (isobake_rect){write->points->x, write->points->y, 0, 0};
    else if (!(write->given & OBJECT_X && write->given & OBJECT_Y))
        return FAIL(maker->fault, ISOBAKE_BAD_REQUEST,
                    "the map has no object %u, and a new one needs x and y", write->id);
    rect->x = write->given & OBJECT_X ? write->rect.x : rect->x;
    rect->y = write->given & OBJECT_Y ? write->rect.y : rect->y;
    rect->w = write->given & OBJECT_W ? write->rect.w : rect->w;
    rect->h = write->given & OBJECT_D ? write->rect.h : rect->h;
    return true;
}

static bool check_range(const struct shape *shape, struct fault *fault) {
    const double most = MAP_MAX_OFFSET;
    bool fits = fabs(shape->x) <= most && fabs(shape->y) <= most && fabs(shape->w) <= most &&
                fabs(shape->h) <= most;
    for (size_t i = 0; fits && i < shape->point_count; i++)
        fits = fabs(shape->points[i].x) <= most && fabs(shape->points[i].y) <= most;
    return fits || FAIL(fault, ISOBAKE_BAD_REQUEST,
                        "its place and its size must be within %d pixels", MAP_MAX_OFFSET);
}

static bool make_shape(struct shape_maker *maker) {
    const struct object_write *write = maker->write;
    struct shape *shape = maker->shape;
    enum shape_kind kind = kind_of(write, maker->old.shape);
    if (!choose_rect(maker))
        return false;
    if (kind != shape->kind && !(shape_has_frame(kind) && shape_has_frame(shape->kind)))
        shape->w = shape->h = 0;
    if (!shape_has_points(kind))
        shape->point_count = 0;
    shape->kind = kind;
    if (write->given & OBJECT_ROTATION)
        shape->degrees = fmod(write->degrees, 360);

    if (shape_has_frame(kind))
        return make_frame(maker);
    if (shape_has_points(kind))
        return make_line(maker);
    move_to(maker, (isobake_point){maker->rect.x, maker->rect.y});
    return true;
}

/* An object that had its tile's own size takes that of its next tile. */
static bool set_tile(const struct map_def *def, struct map_object *object,
                     const struct object_write *write, struct fault *fault) {
    struct shape *shape = &object->shape;
    const struct tile *former = tileset_find(&def->tileset, object->cell);
    if (shape->kind != SHAPE_TILE) {
        object->cell = 0;
        return !write->cell || FAIL(fault, ISOBAKE_BAD_REQUEST, "a %s cannot have a tile",
                                    shape_kind_name(shape->kind));
    }
    if (write->cell)
        object->cell = write->cell;
    const struct tile *tile = tileset_find(&def->tileset, object->cell);
    if (!tile)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "tile %u is in no tileset of the map",
                    object->cell & CELL_ID_MASK);
    if (write->given & OBJECT_SIZE) {
        bool is_natural = write->size.x == tile->image.w && write->size.y == tile->image.h &&
                          shape->w == 0 && shape->h == 0;
        shape->w = is_natural ? 0 : write->size.x;
        shape->h = is_natural ? 0 : write->size.y;
    } else if (former && shape->w == former->image.w && shape->h == former->image.h) {
        shape->w = tile->image.w;
        shape->h = tile->image.h;
    }
    return true;
}

/* A request cannot say that a value is a colour, a file or an object, so a new value keeps the
 * Tiled type of the one that it replaces. */
static bool keep_editor_types(struct properties *properties, const struct properties *former) {
    for (size_t i = 0; i < properties->count; i++) {
        struct property *property = &properties->items[i];
        const struct property *old = properties_find(former, property->name);
        if (old && old->type == PROPERTY_FLOAT && property->type == PROPERTY_INT) {
            property->type = PROPERTY_FLOAT;
            property->number = (double)property->integer;
        }
        if (!old || old->type != property->type)
            continue;
        if (property->type != PROPERTY_CLASS)
            property->subtype = old->subtype;
        if (!name_copy(&property->custom_type, old->custom_type) ||
            (property->type == PROPERTY_CLASS &&
             !keep_editor_types(&property->members, &old->members)))
            return false;
    }
    return true;
}

static bool set_data(struct map_object *object, const struct map_object *old,
                     const struct object_write *write, struct fault *fault) {
    object->visible = write->given & OBJECT_VISIBLE ? write->visible : object->visible;
    object->opacity = write->given & OBJECT_OPACITY ? write->opacity : object->opacity;
    for (size_t i = 0; i < write->removed_properties.count; i++)
        properties_remove(&object->properties, write->removed_properties.items[i]);
    if ((write->name.bytes && !name_set(&object->name, write->name)) ||
        (write->class_name.bytes && !name_set(&object->class_name, write->class_name)) ||
        (write->text.bytes && !name_set(&object->text, write->text)) ||
        !properties_merge(&object->properties, &write->properties) ||
        (old && !keep_editor_types(&object->properties, &old->properties)))
        return fail_no_memory(fault);
    return object->properties.count <= MAX_PROPERTIES ||
           FAIL(fault, ISOBAKE_TOO_LARGE, "it has more than %d properties", MAX_PROPERTIES);
}

struct map_object *object_from_write(const struct map_def *def, const struct layer *layer,
                                     struct layer_object old, const struct object_write *write,
                                     struct fault *fault) {
    struct map_object *object = old.object ? object_copy(old.object) : object_create();
    if (!object) {
        fail_no_memory(fault);
        return NULL;
    }
    struct shape_maker maker = {def, layer, write, &object->shape, .fault = fault};
    if (old.object)
        maker.old = shape_on_layer(def, old.layer, &old.object->shape);
    if (make_shape(&maker) && set_tile(def, object, write, fault) &&
        check_range(&object->shape, fault) && set_data(object, old.object, write, fault))
        return object;
    object_unref(object);
    return NULL;
}
