#include "engine/sprites/sorted_layers.h"

#include "geometry/art_box.h"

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

/* Old maps' properties have no types, so the text "true" counts too. */
static bool asks_to_be_sorted(const struct layer *layer) {
    const struct property *sorted = properties_find(&layer->properties, "sorted");
    if (sorted && sorted->type == PROPERTY_STRING)
        return !strcmp(sorted->string, "true");
    return sorted && sorted->type == PROPERTY_BOOL && sorted->boolean;
}

/* A sorted group sorts the layers in it. Image layers and a palette's ground are never sorted. */
static void settle_layers(struct sorted_layers *sorted_layers, const struct map *map) {
    const struct map_def *def = map->def;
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
        sorted_layers->object_count += sorted ? map_objects(map, i)->decal_count : 0;
    }
}

bool sorted_layers_build(struct sorted_layers *sorted_layers, const struct map *map,
                         struct shared_string *names, struct fault *fault) {
    sorted_layers->names = shared_string_ref(names);
    settle_layers(sorted_layers, map);
    if (!sorted_layers->object_count)
        return true;
    sorted_layers->objects = calloc(sorted_layers->object_count, sizeof *sorted_layers->objects);
    sorted_layers->index = box_index_create();
    if (!sorted_layers->objects || !sorted_layers->index ||
        !box_index_reserve(sorted_layers->index, sorted_layers->object_count))
        return fail_no_memory(fault);
    uint32_t key = 0;
    for (uint32_t i = 0; i < map->def->layer_count; i++) {
        const struct layer *layer = &map->def->layers[i];
        const struct object_list *list = map_objects(map, i);
        for (uint32_t j = 0; layer_set_has(&sorted_layers->layers, i) && j < list->decal_count;
             j++) {
            sorted_layers->objects[key] = (struct sorted_object){i, j};
            box_index_set(sorted_layers->index, key++, decal_box(layer, &list->decals[j]));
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
                         double high, double *out) {
    const struct property *property = properties_find(properties, name);
    if (!property || (property->type != PROPERTY_INT && property->type != PROPERTY_FLOAT))
        return;
    double value = property->type == PROPERTY_INT ? (double)property->integer : property->number;
    if (value >= low && value <= high)
        *out = value;
}

/* Here x and y say how far the footprint's front corner is shifted. */
static void read_box(const struct properties *properties, isobake_box *box) {
    if (!properties->count)
        return;
    read_measure(properties, "footprint_x", -SPRITE_MAX_SIDE, SPRITE_MAX_SIDE, &box->footprint.x);
    read_measure(properties, "footprint_y", -SPRITE_MAX_SIDE, SPRITE_MAX_SIDE, &box->footprint.y);
    read_measure(properties, "footprint_w", 0, SPRITE_MAX_SIDE, &box->footprint.w);
    read_measure(properties, "footprint_d", 0, SPRITE_MAX_SIDE, &box->footprint.d);
    read_measure(properties, "footprint_z", -SPRITE_MAX_HEIGHT, SPRITE_MAX_HEIGHT, &box->base);
    read_measure(properties, "footprint_height", 0, SPRITE_MAX_HEIGHT, &box->height);
}

/* `own` are an object's properties, or null. `top` is the world's y of the art's highest ink. */
static isobake_box box_behind(const struct map_def *def, size_t layer, isobake_point front,
                              uint32_t cell, const struct properties *own, int64_t top) {
    const struct tile *tile = tileset_find(&def->tileset, cell);
    isobake_box box = {.footprint = {0, 0, 1, 1}, .height = -1};
    if (tile)
        read_box(&tile->properties, &box);
    if (own)
        read_box(own, &box);
    box.footprint.x = front.x + box.footprint.x - box.footprint.w;
    box.footprint.y = front.y + box.footprint.y - box.footprint.d;
    box.base += layer_elevation(&def->layers[layer]);
    return box.height < 0 ? box_of_art(def->grid, box.footprint, box.base, top) : box;
}

isobake_box sorted_tile_box(const struct map_def *def, size_t layer,
                            const struct placed_art *cell) {
    return box_behind(def, layer, (isobake_point){cell->tile.x + 1.0, cell->tile.y + 1.0},
                      cell->cell, NULL, cell->y + cell->animation->extent.box.y0);
}

isobake_box sorted_object_box(const struct map_def *def, size_t layer, const struct decal *decal) {
    return box_behind(def, layer, decal->position, decal->cell, &decal->object->properties,
                      decal->y + decal->animation->extent.box.y0);
}
