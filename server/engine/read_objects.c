#include "engine/read_objects.h"

#include "engine/map/object_shape.h"

enum { OBJECT_BYTES_AT_ONCE = 128 << 10 };

struct object_search {
    const struct find_objects_request *request;
    struct find_objects_result *result;
    struct map *map;
    struct layer_set layers;
    size_t object_count; /* on those layers */
};

isobake_tile object_cell(const struct map_def *def, const struct map_object *object,
                         const struct grid_shape *placed, bool in_editor_cells) {
    isobake_rect rect = grid_shape_rect(placed);
    isobake_tile tile =
        object->shape.kind == SHAPE_TILE
            ? tile_object_cell(def, object, (isobake_point){rect.x, rect.y})
            : tile_holding((isobake_point){rect.x + rect.w / 2, rect.y + rect.h / 2});
    return in_editor_cells ? map_def_tile_to_cell(def, tile.x, tile.y) : tile;
}

/* Both spans exclude their far edge, but an object of size 0 still meets the area that holds it. */
static bool spans_meet(double start, double size, double area_start, double area_size) {
    return start < area_start + area_size && (start >= area_start || start + size > area_start);
}

static bool is_in_area(const struct find_objects_request *request, const struct map_def *def,
                       const struct layer *layer, const struct map_object *object) {
    struct grid_shape placed = shape_on_layer(def, layer, &object->shape);
    isobake_rect bounds = grid_shape_bounds(&placed), area = request->area;
    if (request->area_in_editor_cells && def->stagger != STAGGER_NONE) {
        isobake_tile cell = object_cell(def, object, &placed, true);
        bounds = (isobake_rect){cell.x, cell.y, 1, 1};
    }
    return spans_meet(bounds.x, bounds.w, area.x, area.w) &&
           spans_meet(bounds.y, bounds.h, area.y, area.h);
}

static bool matches(const struct find_objects_request *request, const struct map_def *def,
                    const struct layer *layer, const struct map_object *object) {
    return (!request->name.bytes || text_is(request->name, name_or_empty(object->name))) &&
           (!request->class_name.bytes ||
            text_is(request->class_name, object_class(def, object))) &&
           (!request->has_area || is_in_area(request, def, layer, object));
}

static bool search_layers(struct task *task, void *state) {
    const struct object_search *search = state;
    const struct map_def *def = search->map->def;
    struct find_objects_result *result = search->result;
    result->objects = task_new_array(task, search->object_count, sizeof *result->objects);
    for (size_t layer = 0; result->objects && layer < def->layer_count; layer++) {
        const struct object_list *list = map_objects(search->map, layer);
        for (size_t i = 0; layer_set_has(&search->layers, layer) && i < list->count; i++)
            if (matches(search->request, def, &def->layers[layer], list->objects[i]))
                result->objects[result->count++] =
                    (struct layer_object){&def->layers[layer], list->objects[i]};
    }
    return result->objects != NULL;
}

/* False if no layer has the name. */
static bool choose_layers(const struct map_def *def, struct text name, struct layer_set *layers) {
    bool found = !name.bytes;
    for (size_t i = 0; i < def->layer_count; i++) {
        const struct layer *layer = &def->layers[i];
        bool chosen =
            !name.bytes || text_is(name, layer->name) ||
            (layer->parent != LAYER_NO_PARENT && layer_set_has(layers, (size_t)layer->parent));
        layer_set_put(layers, i, chosen);
        found |= chosen && (layer->kind == LAYER_OBJECTS || layer->kind == LAYER_GROUP);
    }
    return found;
}

static bool begin(struct task *task, void *state) {
    struct object_search *search = state;
    const struct map_entry *entry = require_map(task, search->request->map);
    if (!entry)
        return false;
    if (!choose_layers(entry->map->def, search->request->layer, &search->layers))
        return FAIL(&task->fault, ISOBAKE_BAD_REQUEST, "layer: the map has no object layer '%.*s'",
                    TEXT_ARG(search->request->layer));

    search->map = map_ref(entry->map);
    *search->result = (struct find_objects_result){entry->revision, .map = entry->map};
    size_t bytes = 0;
    for (size_t i = 0; i < entry->map->def->layer_count; i++) {
        if (layer_set_has(&search->layers, i)) {
            search->object_count += map_objects(entry->map, i)->count;
            bytes += map_objects(entry->map, i)->data_bytes;
        }
    }
    return task_add(task, bytes <= OBJECT_BYTES_AT_ONCE ? ON_FRAME_THREAD : ON_BACKGROUND,
                    search_layers, search);
}

static void clean_up(struct task *task, void *state) {
    (void)task;
    map_unref(((struct object_search *)state)->map);
}

bool engine_find_objects(struct task *task, const struct find_objects_request *request,
                         struct find_objects_result *result) {
    struct object_search *search = task_new_state(task, sizeof *search, clean_up);
    if (!search)
        return false;
    *search = (struct object_search){request, .result = result};
    return task_add(task, ON_FRAME_THREAD, begin, search);
}
