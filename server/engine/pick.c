#include "engine/pick.h"

#include "engine/frame/view_actors.h"
#include "engine/frame/view_composition.h"
#include "engine/map/map_terrain.h"
#include "engine/map/object_shape.h"

#include <isobake/camera.h>
#include <isobake/hit.h>

#include <math.h>

/* Looking at more cells and objects than this takes too long for the frame thread. */
enum { ART_WORK_AT_ONCE = 4096, OBJECT_BYTES_AT_ONCE = 512 << 10 };

struct pick_query {
    const struct pick_request *request;
    struct pick_result *result;
    struct map *map;
    size_t object_count;
    int64_t x, y;                 /* the pixel, on the screen that `list` was made for */
    isobake_point world;          /* that pixel in the world */
    struct draw_params in_chunks; /* the layers that are not in `list` */
    struct draw_list list;
    struct draw_list
        baked; /* the sorted layers at that pixel, if the view has them in its chunks */
};

static isobake_point world_under(const struct view *view, isobake_point screen) {
    isobake_camera camera = isobake_camera_make(view->map->def->grid, view->w, view->h);
    isobake_camera_zoom_at(&camera, (isobake_point){0, 0}, view->viewport.zoom);
    isobake_camera_center_on_world(&camera, view->centre);
    return isobake_pixel_to_world(&camera, screen);
}

static bool find_tile(const struct view *view, isobake_point world, isobake_tile *tile) {
    if (!view->viewport.w ||
        (view->map->def->has_palette && !layer_set_has(&view->params.layers, 0)))
        return false;
    isobake_terrain terrain = map_terrain(view->map);
    return isobake_hit_world(&terrain, world, tile);
}

/* Sorted layers are painted over baked ones. Clients' sprites are looked through. */
static struct art_hit find_art(const struct pick_query *query) {
    const struct pick_result *result = query->result;
    const struct map *map = query->map;
    if (map->def->has_palette)
        return (struct art_hit){result->has_tile ? map_cell(map, 0, result->tile.x, result->tile.y)
                                                 : 0,
                                .tile = result->tile};
    for (size_t place = query->list.count; place-- > 0;) {
        const struct draw_item *item = draw_list_at(&query->list, place);
        if (item->layer == NO_LAYER || !screen_sprite_covers(&item->sprite, query->x, query->y))
            continue;
        size_t layer = (size_t)item->layer;
        return map->def->layers[layer].kind == LAYER_TILES
                   ? (struct art_hit){item->cell, layer, item->tile, NULL}
                   : art_hit_of_decal(map->def, layer,
                                      &map_objects(map, layer)->decals[item->decal]);
    }
    isobake_point world = query->world;
    if (!result->view.viewport.w || !(fmax(fabs(world.x), fabs(world.y)) < WORLD_REACH))
        return (struct art_hit){0};
    return art_hit_at(map, &query->in_chunks, (int64_t)floor(world.x), (int64_t)floor(world.y));
}

static bool find_sprite_and_art(struct task *task, void *state) {
    struct pick_query *query = state;
    (void)task;
    draw_list_sort(&query->list);
    draw_list_sort(&query->baked);
    const struct draw_item *hit = draw_list_pick(&query->list, query->x, query->y);
    query->result->sprite = hit ? hit : draw_list_pick(&query->baked, 0, 0);
    query->result->art = find_art(query);
    return true;
}

static bool has_ink_at(const struct map_object *object, isobake_point world) {
    if (!(fmax(fabs(world.x), fabs(world.y)) < WORLD_REACH))
        return false;
    return tile_animation_has_ink_in(object->art->animation,
                                     box_moved((struct box){0, 0, 1, 1},
                                               (int64_t)floor(world.x) - object->art_x,
                                               (int64_t)floor(world.y) - object->art_y));
}

/* Shapes are never drawn, so hiding one changes nothing. A tile object counts where it shows. */
static bool is_under(const struct pick_query *query, size_t layer,
                     const struct map_object *object) {
    const struct map_def *def = query->map->def;
    if (object->shape.kind == SHAPE_TILE)
        return object->art && layer_set_has(&query->result->view.params.layers, layer) &&
               has_ink_at(object, query->world);
    struct grid_shape placed = shape_on_layer(def, &def->layers[layer], &object->shape);
    return grid_shape_covers(&placed, isobake_world_to_grid(def->grid, query->world, 0));
}

static bool find_objects(struct task *task, void *state) {
    const struct pick_query *query = state;
    struct pick_result *result = query->result;
    result->objects = task_new_array(task, query->object_count, sizeof *result->objects);
    for (size_t layer = query->map->def->layer_count; result->objects && layer--;) {
        const struct object_list *list = map_objects(query->map, layer);
        for (size_t i = list->count; i--;)
            if (is_under(query, layer, list->objects[i]))
                result->objects[result->object_count++] = list->objects[i]->id;
    }
    return result->objects != NULL;
}

static bool add_object_search(struct task *task, struct pick_query *query) {
    size_t bytes = 0;
    for (size_t layer = 0; layer < query->map->def->layer_count; layer++) {
        query->object_count += map_objects(query->map, layer)->count;
        bytes += map_objects(query->map, layer)->data_bytes;
    }
    return !query->object_count || !query->result->view.viewport.w ||
           task_add(task, bytes <= OBJECT_BYTES_AT_ONCE ? ON_FRAME_THREAD : ON_WORKER, find_objects,
                    query);
}

/* The view whose only pixel is this one. */
static struct view narrowed(struct view view, int64_t x, int64_t y) {
    view.viewport.left += x;
    view.viewport.top += y;
    view.viewport.w = view.viewport.h = view.viewport.w > 0;
    return view;
}

/* It lists the whole view, as a render does, since the order of two sprites can hang on a third. */
static bool list_sprites(struct pick_query *query, const struct map_entry *entry,
                         struct fault *fault) {
    const struct view *view = &query->result->view;
    isobake_point screen = query->request->screen;
    if (fabs(screen.x) > INT32_MAX || fabs(screen.y) > INT32_MAX)
        return true;
    int64_t x = (int64_t)floor(screen.x), y = (int64_t)floor(screen.y);
    bool on_screen = box_contains((struct box){0, 0, view->w, view->h}, x, y);
    struct view pixel = narrowed(*view, x, y), whole = on_screen ? *view : pixel;
    query->x = on_screen ? x : 0;
    query->y = on_screen ? y : 0;
    if (!view_list_sorted_layers(&whole, entry, &query->list, fault))
        return false;
    query->in_chunks = whole.params;
    if (!view_list_sprites(&whole, entry, &query->list, fault) ||
        !view_list_actors(&whole, entry, &query->request->view.actors, &query->list, fault))
        return false;
    view_place_for_pick(&whole, &query->list, &query->x, &query->y);
    return !query->list.baked || view_list_sorted_layers(&pixel, entry, &query->baked, fault);
}

static bool prepare(struct task *task, void *state) {
    const struct view_request *view = &((struct pick_query *)state)->request->view;
    const struct map_entry *entry = require_map(task, view->map);
    return entry && view_actors_prepare(task, &view->actors, entry->map->def);
}

static bool begin(struct task *task, void *state) {
    struct pick_query *query = state;
    struct pick_result *result = query->result;
    const struct map_entry *entry = require_map(task, query->request->view.map);
    if (!entry || !view_resolve(&result->view, &query->request->view, entry, &task->fault))
        return false;
    result->view.is_painted = true;
    query->map = map_ref(entry->map);
    query->world = world_under(&result->view, query->request->screen);
    result->has_tile = find_tile(&result->view, query->world, &result->tile);
    if (!list_sprites(query, entry, &task->fault) || !add_object_search(task, query))
        return false;
    bool is_short = query->list.count + query->baked.count <= SPRITES_SORTED_AT_ONCE &&
                    art_hit_work(query->map) <= ART_WORK_AT_ONCE;
    return task_add(task, is_short ? ON_FRAME_THREAD : ON_WORKER, find_sprite_and_art, query);
}

static void clean_up(struct task *task, void *state) {
    struct pick_query *query = state;
    (void)task;
    draw_list_finish(&query->list);
    draw_list_finish(&query->baked);
    map_unref(query->map);
}

bool engine_pick(struct task *task, const struct pick_request *request,
                 struct pick_result *result) {
    struct pick_query *query = task_new_state(task, sizeof *query, clean_up);
    if (!query)
        return false;
    *query = (struct pick_query){request, .result = result};
    return task_add(task, ON_FRAME_THREAD, prepare, query) &&
           task_add(task, ON_FRAME_THREAD, begin, query);
}
