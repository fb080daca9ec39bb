#include "engine/tiled/loader.h"

#include "base/array.h"

#include <math.h>
#include <stdlib.h>

struct object {
    struct object_transform transform; /* at first with the position as the file stores it */
    double opacity;
    int32_t id;
    bool visible;
    const char *name;
};

/* The cell is a 32-bit pattern, which some writers print with a sign. */
static bool read_cell(const struct element *element, uint32_t *cell, struct fault *fault) {
    double number = *cell;
    if (!element_number(element, "gid", INT32_MIN, UINT32_MAX, &number, fault))
        return false;
    *cell = (uint32_t)(int64_t)number;
    return true;
}

/* Overwrites what the element sets, so an object is read over its template. */
static bool read_fields(const struct element *element, struct object *object, struct fault *fault) {
    const double most = MAP_MAX_OFFSET;
    struct object_transform *transform = &object->transform;
    object->name = element_string(element, "name", object->name);
    return element_number(element, "x", -most, most, &transform->x, fault) &&
           element_number(element, "y", -most, most, &transform->y, fault) &&
           element_number(element, "width", -most, most, &transform->w, fault) &&
           element_number(element, "height", -most, most, &transform->h, fault) &&
           element_number(element, "rotation", -HUGE_VAL, HUGE_VAL, &transform->degrees, fault) &&
           element_number(element, "opacity", -HUGE_VAL, HUGE_VAL, &object->opacity, fault) &&
           element_int(element, "id", 0, INT32_MAX, &object->id, fault) &&
           element_bool(element, "visible", &object->visible, fault);
}

/* Finds the object in the template, if there is one, and the cell that the two of them give. */
static bool resolve(struct loader *loader, const struct element *element,
                    const struct element **model, uint32_t *cell) {
    const struct element *reference = element_child(element, "template");
    if (!read_cell(element, cell, loader->fault))
        return false;
    if (!reference)
        return true;
    const struct element *template = loader_follow(loader, reference, "template");
    if (!template || !element_require(template, "object", loader->fault))
        return false;
    *model = element_child(template, "object");
    return *cell || (read_cell(*model, cell, loader->fault) &&
                     (!*cell || adopt_template_cell(loader, template, cell)));
}

/* The order of these operations is Tiled's, and decides how a half pixel rounds. */
static void place(const struct loader *loader, const struct layer *layer,
                  struct object_transform *transform, struct decal *decal) {
    isobake_grid grid = loader->def->grid;
    if (loader->def->stagger == STAGGER_NONE) {
        isobake_point at = decal->position =
            (isobake_point){transform->x / grid.tile_h, transform->y / grid.tile_h};
        transform->x = (at.x - at.y) * grid.tile_w / 2 + loader->editor_origin;
        transform->y = (at.x + at.y) * grid.tile_h / 2;
    } else {
        decal->position = isobake_world_to_grid(
            grid, (isobake_point){transform->x - loader->editor_origin, transform->y}, 0);
    }
    transform->x += layer->offset_x;
    transform->y += layer->offset_y;
}

/* Tiled draws the objects of a layer by their stored y, and equal ones in the file's order. */
struct ranked_object {
    const struct element *element, *model;
    struct object object;
    size_t order;
};

static int compare_depths(const void *left, const void *right) {
    const struct ranked_object *a = left, *b = right;
    if (a->object.transform.y != b->object.transform.y)
        return a->object.transform.y < b->object.transform.y ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

static bool add_decal(struct loader *loader, struct layer *layer,
                      const struct ranked_object *entry) {
    const struct object *object = &entry->object;
    if (!loader_charge_text(loader, entry->element, strlen(object->name)))
        return false;
    struct decal *decal = layer_add_decal(layer);
    if (!decal)
        return fail_no_memory(loader->fault);
    decal->id = (uint32_t)object->id;
    decal->cell = object->transform.cell;
    decal->opacity = (uint32_t)lround(255 * fmax(0, fmin(object->opacity, 1)));
    decal->name = *object->name ? strdup(object->name) : NULL;
    if (*object->name && !decal->name)
        return fail_no_memory(loader->fault);
    struct object_transform transform = object->transform;
    place(loader, layer, &transform, decal);
    return place_object(loader, entry->element, transform, decal) &&
           read_properties(loader, entry->model, &decal->properties) &&
           read_properties(loader, entry->element, &decal->properties);
}

/* Leaves the object invisible unless it is a tile to draw. */
static bool read_object(struct loader *loader, const struct layer *layer,
                        struct ranked_object *entry) {
    const struct element *element = entry->element;
    struct object *object = &entry->object;
    if (!resolve(loader, element, &entry->model, &object->transform.cell))
        return false;
    uint32_t id = object->transform.cell & CELL_ID_MASK;
    if (!id) {
        if (element_child(element, "text") || element_child(entry->model, "text"))
            loader_warn(loader, WARNING_TEXT, element, "layer '%s': text objects are not drawn",
                        layer->name);
        return true;
    }
    if (!tileset_find(&loader->def->tileset, id))
        return FAIL_AT(element, loader->fault, ISOBAKE_BAD_MAP,
                       "layer '%s': an object's tile id %u is outside every tileset", layer->name,
                       id);
    object->visible = true;
    return read_fields(entry->model, object, loader->fault) &&
           read_fields(element, object, loader->fault);
}

bool read_objects(struct loader *loader, const struct element *element, struct layer *layer) {
    struct ranked_object *entries = NULL;
    size_t count = 0, capacity = 0;
    bool ok = true;
    element_for_each (object, element, "objects", "object") {
        struct ranked_object entry = {object, NULL, {.opacity = 1, .name = ""}, count};
        ok = read_object(loader, layer, &entry) &&
             (ARRAY_RESERVE(entries, capacity, count + 1) || fail_no_memory(loader->fault));
        if (!ok)
            break;
        if (entry.object.visible)
            entries[count++] = entry;
    }
    if (ok && count && strcmp(element_string(element, "draworder", "topdown"), "index"))
        qsort(entries, count, sizeof *entries, compare_depths);
    for (size_t i = 0; ok && i < count; i++)
        ok = add_decal(loader, layer, &entries[i]);
    free(entries);
    return ok;
}
