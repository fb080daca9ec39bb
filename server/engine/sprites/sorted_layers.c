#include "engine/sprites/sorted_layers.h"

#include "engine/map/placement.h"

#include <stdlib.h>

bool layer_names_add(struct label **names, struct text name, struct fault *fault) {
    struct text earlier = label_text(*names);
    struct label *longer = label_allocate(earlier.size + name.size + 1);
    if (!longer)
        return fail_no_memory(fault);
    if (earlier.size)
        memcpy(longer->bytes, earlier.bytes, earlier.size);
    memcpy(longer->bytes + earlier.size, name.bytes, name.size);
    label_unref(*names);
    *names = longer;
    return true;
}

bool plan_has_layer(const struct plan *plan, struct text name) {
    return outlook_switch(&(struct outlook){0}, plan, name, true);
}

static bool is_named(const struct layer *layer, const struct label *names) {
    for (size_t at = 0; names && at < names->size; at += strlen(names->bytes + at) + 1)
        if (!strcmp(names->bytes + at, layer->name))
            return true;
    return false;
}

/* Old maps have no types for their properties. */
static bool asks_to_be_sorted(const struct layer *layer) {
    const struct property *sorted = properties_find(&layer->properties, "sorted");
    if (sorted && sorted->type == PROPERTY_STRING)
        return !strcmp(sorted->string, "true");
    return sorted && sorted->type == PROPERTY_BOOL && sorted->boolean;
}

/* Groups pass it on. Neither an image layer nor a palette's ground can stand anywhere. */
static void settle_layers(struct scenery *scenery, const struct plan *plan) {
    struct layer_set chosen = {0};
    for (size_t i = 0; i < plan->layer_count; i++) {
        const struct layer *layer = &plan->layers[i];
        if (asks_to_be_sorted(layer) || is_named(layer, scenery->names) ||
            (layer->parent != LAYER_NO_PARENT && layer_set_has(&chosen, (size_t)layer->parent)))
            layer_set_put(&chosen, i, true);
        bool sorted = layer_set_has(&chosen, i) && !plan->has_palette &&
                      (layer->kind == LAYER_TILES || layer->kind == LAYER_OBJECTS);
        layer_set_put(&scenery->layers, i, sorted);
        scenery->layer_count += sorted;
        scenery->object_count += sorted ? layer->decal_count : 0;
    }
}

bool scenery_build(struct scenery *scenery, const struct plan *plan, struct label *names,
                   struct fault *fault) {
    scenery->names = label_ref(names);
    settle_layers(scenery, plan);
    if (!scenery->object_count)
        return true;
    scenery->objects = calloc(scenery->object_count, sizeof *scenery->objects);
    scenery->index = index_create();
    if (!scenery->objects || !scenery->index ||
        !index_reserve(scenery->index, scenery->object_count))
        return fail_no_memory(fault);
    uint32_t key = 0;
    for (uint32_t i = 0; i < plan->layer_count; i++) {
        const struct layer *layer = &plan->layers[i];
        for (uint32_t j = 0; layer_set_has(&scenery->layers, i) && j < layer->decal_count; j++) {
            scenery->objects[key] = (struct scenery_object){i, j};
            index_set(scenery->index, key++, decal_box(layer, &layer->decals[j]));
        }
    }
    index_build(scenery->index);
    return true;
}

void scenery_finish(struct scenery *scenery) {
    label_unref(scenery->names);
    index_destroy(scenery->index);
    free(scenery->objects);
    *scenery = (struct scenery){0};
}

size_t scenery_bytes(const struct scenery *scenery) {
    return scenery->index
               ? scenery->object_count * sizeof *scenery->objects + index_bytes(scenery->index)
               : 0;
}

/* Keeps `*out` unless the property is a number within the limits. */
static void read_measure(const struct properties *properties, const char *name, double low,
                         double *out) {
    const struct property *property = properties_find(properties, name);
    if (!property || (property->type != PROPERTY_INT && property->type != PROPERTY_FLOAT))
        return;
    double value = property->type == PROPERTY_INT ? (double)property->integer : property->number;
    if (value >= low && value <= SPRITE_MAX_SIDE)
        *out = value;
}

/* A footprint's size, and in x and y how far its front corner is shifted. */
static void read_shape(const struct properties *properties, isobake_rect *shape) {
    if (!properties->count)
        return;
    read_measure(properties, "footprint_x", -SPRITE_MAX_SIDE, &shape->x);
    read_measure(properties, "footprint_y", -SPRITE_MAX_SIDE, &shape->y);
    read_measure(properties, "footprint_w", 0, &shape->w);
    read_measure(properties, "footprint_d", 0, &shape->h);
}

static isobake_rect footprint_behind(isobake_point front, const struct tile *tile,
                                     const struct decal *decal) {
    isobake_rect shape = {0, 0, 1, 1};
    if (tile)
        read_shape(&tile->properties, &shape);
    if (decal)
        read_shape(&decal->properties, &shape);
    return (isobake_rect){front.x + shape.x - shape.w, front.y + shape.y - shape.h, shape.w,
                          shape.h};
}

isobake_rect scenery_tile_footprint(const struct plan *plan, uint32_t cell, isobake_tile tile) {
    return footprint_behind((isobake_point){tile.x + 1.0, tile.y + 1.0},
                            tileset_find(&plan->tileset, cell), NULL);
}

isobake_rect scenery_object_footprint(const struct plan *plan, const struct decal *decal) {
    return footprint_behind(decal->position, tileset_find(&plan->tileset, decal->cell), decal);
}
