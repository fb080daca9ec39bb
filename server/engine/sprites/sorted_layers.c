#include "engine/sprites/sorted_layers.h"

#include "engine/map/placement.h"

#include <stdlib.h>

bool layer_names_add(struct shared_string **names, struct text name, struct fault *fault) {
    struct text earlier = shared_string_text(*names);
    struct shared_string *longer = shared_string_allocate(earlier.size + name.size + 1);
    if (!longer)
        return fail_no_memory(fault);
    if (earlier.size)
        memcpy(longer->bytes, earlier.bytes, earlier.size);
    memcpy(longer->bytes + earlier.size, name.bytes, name.size);
    shared_string_unref(*names);
    *names = longer;
    return true;
}

bool map_def_has_layer(const struct map_def *def, struct text name) {
    return draw_params_show(&(struct draw_params){0}, def, name, true);
}

static bool is_named(const struct layer *layer, const struct shared_string *names) {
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
static void settle_layers(struct sorted_layers *sorted_layers, const struct map_def *def) {
    struct layer_set chosen = {0};
    for (size_t i = 0; i < def->layer_count; i++) {
        const struct layer *layer = &def->layers[i];
        if (asks_to_be_sorted(layer) || is_named(layer, sorted_layers->names) ||
            (layer->parent != LAYER_NO_PARENT && layer_set_has(&chosen, (size_t)layer->parent)))
            layer_set_put(&chosen, i, true);
        bool sorted = layer_set_has(&chosen, i) && !def->has_palette &&
                      (layer->kind == LAYER_TILES || layer->kind == LAYER_OBJECTS);
        layer_set_put(&sorted_layers->layers, i, sorted);
        sorted_layers->layer_count += sorted;
        sorted_layers->object_count += sorted ? layer->decal_count : 0;
    }
}

bool sorted_layers_build(struct sorted_layers *sorted_layers, const struct map_def *def,
                         struct shared_string *names, struct fault *fault) {
    sorted_layers->names = shared_string_ref(names);
    settle_layers(sorted_layers, def);
    if (!sorted_layers->object_count)
        return true;
    sorted_layers->objects = calloc(sorted_layers->object_count, sizeof *sorted_layers->objects);
    sorted_layers->index = box_index_create();
    if (!sorted_layers->objects || !sorted_layers->index ||
        !box_index_reserve(sorted_layers->index, sorted_layers->object_count))
        return fail_no_memory(fault);
    uint32_t key = 0;
    for (uint32_t i = 0; i < def->layer_count; i++) {
        const struct layer *layer = &def->layers[i];
        for (uint32_t j = 0; layer_set_has(&sorted_layers->layers, i) && j < layer->decal_count;
             j++) {
            sorted_layers->objects[key] = (struct sorted_object){i, j};
            box_index_set(sorted_layers->index, key++, decal_box(layer, &layer->decals[j]));
        }
    }
    box_index_build(sorted_layers->index);
    return true;
}

void sorted_layers_finish(struct sorted_layers *sorted_layers) {
    shared_string_unref(sorted_layers->names);
    box_index_destroy(sorted_layers->index);
    free(sorted_layers->objects);
    *sorted_layers = (struct sorted_layers){0};
}

size_t sorted_layers_bytes(const struct sorted_layers *sorted_layers) {
    return sorted_layers->index ? sorted_layers->object_count * sizeof *sorted_layers->objects +
                                      box_index_bytes(sorted_layers->index)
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

isobake_rect sorted_tile_footprint(const struct map_def *def, uint32_t cell, isobake_tile tile) {
    return footprint_behind((isobake_point){tile.x + 1.0, tile.y + 1.0},
                            tileset_find(&def->tileset, cell), NULL);
}

isobake_rect sorted_object_footprint(const struct map_def *def, const struct decal *decal) {
    return footprint_behind(decal->position, tileset_find(&def->tileset, decal->cell), decal);
}
