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
    const struct element *template = NULL;
    struct problem *problem;
    if (reference && !loader_follow(loader, reference, "template", &template, &problem))
        return false;
    if (!template)
        return true;
    if (!element_require(template, "object", loader->fault))
        return false;
    *model = element_child(template, "object");
    return *cell || (read_cell(*model, cell, loader->fault) &&
                     (!*cell || adopt_template_cell(loader, template, cell)));
}

/* The image of an object that is itself hidden is read only if an edit shows the object. */
static bool use_tile_of(struct loader *loader, const struct layer *layer,
                        const struct element *element, const struct map_object *object) {
    uint32_t cell = object->cell;
    enum use use = object->visible ? use_of_layer(loader->def, layer) : USE_HIDDEN;
    if (!knows_tile(loader, cell)) {
        fault_set(loader->fault, ISOBAKE_BAD_MAP,
                  "layer '%s': an object's tile id %u is outside every tileset", layer->name,
                  cell & CELL_ID_MASK);
        element_blame(element, loader->fault);
        return use_unknown_tile(loader, cell, use);
    }
    return (!object->visible && tileset_find(&loader->def->tileset, cell)) ||
           use_tile(loader, cell, use) || element_blame(element, loader->fault);
}

static bool read_placed_object(struct loader *loader, const struct layer *layer,
                               const struct element *element, struct map_object *object,
                               bool *usable) {
    const struct element *model = NULL;
    if (!resolve(loader, element, &model, &object->cell))
        return false;
    if (!(object->cell & CELL_ID_MASK))
        object->cell = 0;
    if (!read_object(loader, model, element, object, usable) ||
        (object->cell && !use_tile_of(loader, layer, element, object)))
        return false;
    if (object->shape.kind == SHAPE_TEXT)
        loader_warn(loader, WARNING_TEXT, element, "layer '%s': text objects are not drawn",
                    layer->name);
    if (!object->cell || !object->visible)
        return true;

    if (!plan_object(&loader->art, loader->def, layer, object, loader->fault))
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

static bool read_list(struct loader *loader, const struct element *element,
                      const struct layer *layer, struct object_list **list) {
    if (layer->kind != LAYER_OBJECTS && layer->kind != LAYER_IMAGE)
        return true;
    *list = object_list_create();
    if (!*list)
        return fail_no_memory(loader->fault);
    element_for_each (object, layer->kind == LAYER_OBJECTS ? element : NULL, "objects", "object")
        if (!add_object(loader, layer, object, *list) && !loader_carry_on(loader))
            return false;
    return true;
}

/* Art is trimmed to its ink, so its bytes are known only once it is painted. */
static bool paint_object(struct loader *loader, struct object_art *art) {
    if (!art || art->animation)
        return true;
    if (!object_art_paint(art, loader->def, loader->fault))
        return false;
    for (uint32_t i = 0; i < art->animation->frame_count; i++)
        loader->used.object_art_bytes += art->animation->frames[i]->bytes;
    size_t most = loader->options->max_bytes;
    return !most || loader->used.object_art_bytes <= most ||
           FAIL(loader->fault, ISOBAKE_TOO_LARGE,
                "with the art of its tile objects, the maps would pass their limit of %zu MiB",
                most >> 20);
}

static bool paint_list(struct loader *loader, const struct element *element,
                       struct object_list *list, size_t layer) {
    for (size_t i = 0; i < list->count; i++)
        if (!paint_object(loader, list->objects[i]->art))
            return element_blame(element, loader->fault);
    return map_set_objects(loader->map, layer, object_list_ref(list), loader->fault);
}

/* Gives an id to each object that has none, as Tiled does. */
static void number_objects(struct loader *loader, const struct element *map) {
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

/* All are counted before any is painted, so a map with too much art is refused before the work. */
bool read_objects(struct loader *loader, const struct element *map,
                  const struct element *const *layers) {
    struct object_list *lists[MAP_MAX_LAYERS] = {0};
    size_t count = loader->def->layer_count;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = read_list(loader, layers[i], &loader->def->layers[i], &lists[i]);
    for (size_t i = 0; i < count; i++) {
        ok = ok && (!lists[i] || paint_list(loader, layers[i], lists[i], i));
        object_list_unref(lists[i]);
    }
    if (ok)
        number_objects(loader, map);
    return ok;
}
