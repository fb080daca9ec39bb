/* Object layers: templates, and the art of tile objects. */
#include "engine/tiled/loader.h"

/* The cell is a 32-bit pattern, which some writers print with a sign. */
static bool read_cell(const struct element *element, uint32_t *cell, struct fault *fault) {
    double number = *cell;
    if (!element_number(element, "gid", INT32_MIN, UINT32_MAX, &number, fault))
        return false;
    *cell = (uint32_t)(int64_t)number;
    return true;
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

static bool read_placed_object(struct loader *loader, const struct layer *layer,
                               const struct element *element, struct map_object *object,
                               bool *usable) {
    const struct element *model = NULL;
    if (!resolve(loader, element, &model, &object->cell))
        return false;
    uint32_t id = object->cell & CELL_ID_MASK;
    if (!id)
        object->cell = 0;
    else if (!tileset_find(&loader->def->tileset, id))
        return FAIL_AT(element, loader->fault, ISOBAKE_BAD_MAP,
                       "layer '%s': an object's tile id %u is outside every tileset", layer->name,
                       id);
    if (!read_object(loader, model, element, object, usable))
        return false;
    if (object->shape.kind == SHAPE_TEXT)
        loader_warn(loader, WARNING_TEXT, element, "layer '%s': text objects are not drawn",
                    layer->name);
    if (!id || !object->visible)
        return true;

    if (!place_object(&loader->art, loader->def, layer, object, loader->fault))
        return element_blame(element, loader->fault);
    if (loader->art.has_snapped)
        loader_warn(loader, WARNING_SNAPPED_OBJECTS, element,
                    "to save memory, stretched and turned objects from here on stand on whole "
                    "pixels");
    return true;
}

static bool add_object(struct loader *loader, const struct layer *layer,
                       const struct element *element, struct object_list *list) {
    struct map_object *object = object_create();
    if (!object)
        return fail_no_memory(loader->fault);
    bool usable = false;
    bool ok = read_placed_object(loader, layer, element, object, &usable) &&
              (!usable || object_list_add(list, object) || fail_no_memory(loader->fault));
    if (object->id >= loader->map->next_object_id)
        loader->map->next_object_id = object->id + 1;
    object_unref(object);
    return ok;
}

bool read_objects(struct loader *loader, const struct element *element, size_t layer) {
    const struct layer *settings = &loader->def->layers[layer];
    struct object_list *list = object_list_create();
    if (!list)
        return fail_no_memory(loader->fault);
    element_for_each (object, settings->kind == LAYER_OBJECTS ? element : NULL, "objects",
                      "object") {
        if (!add_object(loader, settings, object, list)) {
            object_list_unref(list);
            return false;
        }
    }
    return map_set_objects(loader->map, layer, list, loader->fault);
}

void number_objects(struct loader *loader, const struct element *map) {
    uint32_t *next = &loader->map->next_object_id;
    double saved;
    if (text_to_number(element_string(map, "nextobjectid", ""), &saved) && saved > *next &&
        saved <= INT32_MAX)
        *next = (uint32_t)saved;
    for (size_t layer = 0; layer < loader->def->layer_count; layer++) {
        const struct object_list *list = map_objects(loader->map, layer);
        for (size_t i = 0; i < list->count && *next <= INT32_MAX; i++)
            if (!list->objects[i]->id)
                list->objects[i]->id = (*next)++;
    }
}
