#include "engine/map/object_list.h"

#include "base/array.h"
#include "geometry/grid.h"

#include <stdlib.h>

struct object_list *object_list_create(void) {
    struct object_list *list = calloc(1, sizeof *list);
    if (list)
        atomic_init(&list->references, 1);
    return list;
}

struct object_list *object_list_ref(struct object_list *list) {
    if (list)
        atomic_fetch_add(&list->references, 1);
    return list;
}

void object_list_unref(struct object_list *list) {
    if (!list || atomic_fetch_sub(&list->references, 1) != 1)
        return;
    for (size_t i = 0; i < list->count; i++)
        object_unref(list->objects[i]);
    decal_index_destroy(list->index);
    free(list->decals);
    free(list->objects);
    free(list);
}

bool object_list_add(struct object_list *list, struct map_object *object) {
    if (!ARRAY_RESERVE(list->objects, list->capacity, list->count + 1))
        return false;
    list->objects[list->count++] = object_ref(object);
    return true;
}

struct box decal_box(const struct layer *layer, const struct decal *decal) {
    struct box box = box_moved(decal->animation->extent.box, decal->x, decal->y);
    if (box_is_empty(box) || !decal->opacity)
        return (struct box){0};
    if (layer->repeat_w) {
        box.x0 = -WORLD_REACH;
        box.x1 = WORLD_REACH;
    }
    if (layer->repeat_h) {
        box.y0 = -WORLD_REACH;
        box.y1 = WORLD_REACH;
    }
    return box;
}

/* Each item is the address of an entry of `objects`, so that equal ones keep the file's order. */
typedef struct map_object *const *list_entry;

static int compare_art(const void *left, const void *right) {
    uintptr_t a = (uintptr_t)(**(const list_entry *)left)->art;
    uintptr_t b = (uintptr_t)(**(const list_entry *)right)->art;
    return (a > b) - (a < b);
}

/* Tiled draws the objects of a layer by their stored y, unless the layer says otherwise. */
static int compare_depths(const void *left, const void *right) {
    list_entry a = *(const list_entry *)left, b = *(const list_entry *)right;
    if ((*a)->shape.y != (*b)->shape.y)
        return (*a)->shape.y < (*b)->shape.y ? -1 : 1;
    return (a > b) - (a < b);
}

static size_t art_bytes(list_entry *entries, size_t count) {
    size_t bytes = 0;
    qsort(entries, count, sizeof *entries, compare_art);
    for (size_t i = 0; i < count; i++) {
        const struct object_art *art = (*entries[i])->art;
        if (i && art == (*entries[i - 1])->art)
            continue;
        for (uint32_t frame = 0; frame < art->animation->frame_count; frame++)
            bytes += art->animation->frames[frame]->bytes;
    }
    return bytes;
}

static struct decal decal_of(const struct map_object *object) {
    return (struct decal){.animation = object->art->animation,
                          .x = object->art_x,
                          .y = object->art_y,
                          .opacity = (uint32_t)lround(255 * fmax(0, fmin(object->opacity, 1))),
                          .cell = object->cell,
                          .position = object->position,
                          .object = object};
}

static bool make_decals(struct object_list *list, const struct layer *layer) {
    list_entry *drawn = calloc(list->count + 1, sizeof *drawn);
    size_t count = 0;
    for (size_t i = 0; drawn && i < list->count; i++)
        if (list->objects[i]->art)
            drawn[count++] = &list->objects[i];
    list->decals = drawn ? calloc(count + 1, sizeof *list->decals) : NULL;
    if (list->decals) {
        if (!layer->draws_in_file_order)
            qsort(drawn, count, sizeof *drawn, compare_depths);
        for (size_t i = 0; i < count; i++)
            list->decals[list->decal_count++] = decal_of(*drawn[i]);
        list->art_bytes = art_bytes(drawn, count);
        list->bytes += list->art_bytes;
    }
    free(drawn);
    return list->decals != NULL;
}

struct placed_decals {
    const struct layer *layer;
    const struct decal *decals;
};

static struct box box_of_decal(const void *context, size_t number) {
    const struct placed_decals *placed = context;
    return decal_box(placed->layer, &placed->decals[number]);
}

bool object_list_seal(struct object_list *list, const struct layer *layer) {
    if (!make_decals(list, layer))
        return false;
    if (layer->picture.animation)
        list->decals[list->decal_count++] = (struct decal){.animation = layer->picture.animation,
                                                           .x = layer->picture.x,
                                                           .y = layer->picture.y,
                                                           .opacity = 255};
    list->index = decal_index_create(list->decal_count, box_of_decal,
                                     &(struct placed_decals){layer, list->decals});
    if (!list->index)
        return false;
    for (size_t i = 0; i < list->count; i++)
        list->data_bytes += object_bytes(list->objects[i]);
    list->bytes += list->data_bytes + list->decal_count * sizeof(struct decal) +
                   decal_index_bytes(list->index);
    return true;
}
