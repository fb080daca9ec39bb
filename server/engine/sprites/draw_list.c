#include "engine/sprites/draw_list.h"

#include "base/array.h"
#include "engine/map/layer_walk.h"
#include "engine/map/map_terrain.h"
#include "geometry/art_box.h"

#include <stdlib.h>

/* Looking at this many cells takes as long as listing one sprite. */
enum { CELLS_PER_SPRITE = 32 };

void draw_list_clear(struct draw_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        const struct draw_item *item = &list->items[i];
        if (item->layer != NO_LAYER)
            continue;
        shared_string_unref(item->name);
        if (!item->cell)
            art_unref((struct art *)item->sprite.art);
    }
    if (list->sorter)
        isobake_sorter_clear(list->sorter);
    list->count = 0;
    list->baked = list->thinned = false;
}

void draw_list_finish(struct draw_list *list) {
    draw_list_clear(list);
    isobake_sorter_destroy(list->sorter);
    free(list->items);
    free(list->spare_keys);
    *list = (struct draw_list){0};
}

/* One call's work on a list. */
struct list_builder {
    struct draw_list *list;
    const struct draw_list_view *view;
    struct box world; /* outside which nothing shows */
    size_t layer;
    bool no_memory, overflowed;
};

static struct list_builder list_builder_of(struct draw_list *list,
                                           const struct draw_list_view *view) {
    /* Rounding, and being at least a pixel large, can bring in what lies a pixel away. */
    int64_t margin = (int64_t)ceil((1 + view->margin) / view->viewport->zoom);
    struct box seen = viewport_world(view->viewport);
    struct box world = {seen.x0 - margin, seen.y0 - margin, seen.x1 + margin, seen.y1 + margin};
    return (struct list_builder){.list = list, .view = view, .world = world};
}

static bool make_room(struct draw_list *list) {
    return (list->sorter || isobake_sorter_create(0, &list->sorter) == ISOBAKE_OK) &&
           ARRAY_RESERVE(list->items, list->capacity, list->count + 1) &&
           (list->count < isobake_sorter_capacity(list->sorter) ||
            isobake_sorter_reserve(list->sorter, list->capacity) == ISOBAKE_OK);
}

/* The exact test. Whether the item was listed. */
static bool add_if_visible(struct list_builder *builder, struct draw_item *item, isobake_box box) {
    const struct viewport *viewport = builder->view->viewport;
    struct draw_list *list = builder->list;
    int32_t margin = builder->view->margin;
    item->solid = box;
    item->sprite.box =
        box_moved(box_zoomed(item->world, viewport->zoom), -viewport->left, -viewport->top);
    if (box_is_empty(item->world) ||
        !box_meets(item->sprite.box,
                   (struct box){-margin, -margin, viewport->w + margin, viewport->h + margin}))
        return false;
    builder->no_memory = builder->no_memory || !make_room(list);
    if (builder->no_memory ||
        isobake_sorter_add_box(list->sorter, builder->view->map->def->grid, box) != ISOBAKE_OK)
        return false;
    list->items[list->count++] = *item;
    return true;
}

/* An index answers in any order, and ties must not depend on that. A radix sort. */
static bool sort_keys(struct draw_list *list, uint32_t **keys, size_t count) {
    uint32_t bits = 0;
    bool ordered = true;
    for (size_t i = 0; i < count; i++) {
        bits |= (*keys)[i];
        ordered &= i == 0 || (*keys)[i - 1] < (*keys)[i];
    }
    if (!ARRAY_RESERVE(list->spare_keys, list->spare_capacity, count))
        return false;
    uint32_t *from = *keys, *to = list->spare_keys;
    for (int shift = 0; !ordered && shift < 32 && bits >> shift; shift += 8) {
        uint32_t starts[257] = {0}, *emptied = from;
        for (size_t i = 0; i < count; i++)
            starts[(from[i] >> shift & 255) + 1]++;
        for (size_t digit = 1; digit < 256; digit++)
            starts[digit] += starts[digit - 1];
        for (size_t i = 0; i < count; i++)
            to[starts[from[i] >> shift & 255]++] = from[i];
        from = to;
        to = emptied;
    }
    *keys = from;
    return true;
}

static void add_layer_item(struct list_builder *builder, struct draw_item *item,
                           const struct placed_art *placed, isobake_box box) {
    const struct draw_list_view *view = builder->view;
    const struct art *art = tile_animation_art(placed->animation, view->params->time_ms);
    item->sprite.art = art;
    item->sprite.color = pixel_scale(view->map->def->layers[item->layer].tint, placed->opacity);
    item->world = box_moved(art_box(art), placed->x, placed->y);
    add_if_visible(builder, item, box);
    builder->overflowed = builder->list->count > view->limit;
}

static void add_tile(const struct placed_art *placed, void *context) {
    struct list_builder *builder = context;
    struct draw_item item = {
        .layer = (int32_t)builder->layer, .cell = placed->cell, .tile = placed->tile};
    if (!builder->overflowed)
        add_layer_item(builder, &item, placed,
                       sorted_tile_box(builder->view->map->def, builder->layer, placed));
}

/* `budget` is the number of cells that may still be looked at. */
static void add_tiles(struct list_builder *builder, double *budget) {
    struct layer_walk walk = layer_walk_prepare(builder->view->map, builder->layer, builder->world);
    struct box area = walk.area.box, overhang = walk.overhang;
    if (box_is_empty(overhang))
        return;
    *budget -= (double)(area.x1 - area.x0 + overhang.x1 - overhang.x0) *
               (double)(area.y1 - area.y0 + overhang.y1 - overhang.y0) * 2 /
               ((double)walk.layout.grid.tile_w * walk.layout.grid.tile_h);
    builder->overflowed = *budget < 0;
    if (!builder->overflowed)
        layer_walk_forward(&walk, add_tile, builder);
}

static void add_object(struct list_builder *builder, struct sorted_object object) {
    const struct map_def *def = builder->view->map->def;
    const struct decal *decal =
        &map_objects(builder->view->map, object.layer)->decals[object.decal];
    struct draw_item item = {
        .layer = (int32_t)object.layer, .cell = decal->cell, .decal = object.decal};
    struct placed_art placed = {
        .animation = decal->animation, .x = decal->x, .y = decal->y, .opacity = decal->opacity};
    add_layer_item(builder, &item, &placed, sorted_object_box(def, object.layer, decal));
}

/* Layer by layer, so that of two on one spot the upper is painted last. */
static void add_layers(struct list_builder *builder, const struct sorted_layers *sorted_layers) {
    const struct draw_list_view *view = builder->view;
    const struct map_def *def = view->map->def;
    double budget = (double)view->limit * CELLS_PER_SPRITE;
    uint32_t *keys = NULL;
    size_t count = sorted_layers->index
                       ? box_index_query(sorted_layers->index, builder->world, &keys)
                       : 0,
           at = 0;
    builder->overflowed = count > view->limit;
    builder->no_memory = !builder->overflowed && !sort_keys(builder->list, &keys, count);
    if (builder->no_memory)
        return;
    for (size_t layer = 0; layer < def->layer_count && !builder->overflowed; layer++) {
        bool shown = layer_set_has(&sorted_layers->layers, layer) &&
                     layer_is_baked(view->params, def, layer);
        builder->layer = layer;
        if (shown && def->layers[layer].kind == LAYER_TILES)
            add_tiles(builder, &budget);
        for (; at < count && sorted_layers->objects[keys[at]].layer == layer; at++)
            if (shown)
                add_object(builder, sorted_layers->objects[keys[at]]);
    }
}

bool draw_list_add_sorted_layers(struct draw_list *list, const struct draw_list_view *view,
                                 const struct sorted_layers *sorted_layers,
                                 struct layer_set *baked) {
    if (!sorted_layers->layer_count || !view->viewport->w)
        return true;
    struct list_builder builder = list_builder_of(list, view);
    add_layers(&builder, sorted_layers);
    if (builder.overflowed) {
        draw_list_clear(list);
        list->baked = true;
    }
    for (size_t word = 0; !list->baked && word < COUNT_OF(baked->words); word++)
        baked->words[word] &= ~sorted_layers->layers.words[word];
    return !builder.no_memory;
}

static void add_sprite(struct list_builder *builder, const struct sprite *sprite,
                       const isobake_terrain *terrain, bool is_actor) {
    const struct draw_list_view *view = builder->view;
    if (!sprite->style.is_scenery && fog_hides(view->fog, sprite_footprint(sprite)))
        return;
    struct draw_item item = {.is_actor = is_actor,
                             .layer = NO_LAYER,
                             .cell = sprite->kind == SPRITE_TILE ? sprite->cell : 0,
                             .number = sprite->number,
                             .name = sprite->name};
    const struct map_def *def = view->map->def;
    item.world = sprite_show(sprite, def, view->params->time_ms, &item.sprite);
    isobake_box box = {sprite_footprint(sprite), sprite->z, sprite->height};
    if (item.sprite.art)
        box = box_of_art(def->grid, box.footprint, box.base, sprite_reach(sprite, def).y0);
    int32_t elevation = footprint_elevation(terrain, box.footprint);
    box.base += elevation;
    item.world = box_moved(item.world, 0, -elevation);
    if (!add_if_visible(builder, &item, box))
        return;
    shared_string_ref(sprite->name);
    if (sprite->image)
        art_ref(sprite->image->art);
}

/* Keeps about `limit` keys, spread evenly, and much the same ones from frame to frame. */
static size_t thin_out(uint32_t *keys, size_t count, size_t limit) {
    uint64_t cut = ((uint64_t)limit << 32) / count;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        keys[kept] = keys[i];
        kept += hash_mix(keys[i]) >> 32 < cut;
    }
    return kept;
}

/* The index holds sprites as if the ground were at height 0. This is the box to query it with, to
 * find every sprite that shows in `box` on the real ground. */
static struct box search_box(const isobake_terrain *terrain, struct box box) {
    return (struct box){box.x0, box.y0 + min64(terrain->source.lowest, 0), box.x1,
                        box.y1 + max64(terrain->source.highest, 0)};
}

size_t find_sprites_in_box(struct sprite_set *set, const isobake_terrain *terrain, struct box box,
                           size_t limit, uint32_t **keys, bool *thinned) {
    size_t count = box_index_query(set->index, search_box(terrain, box), keys);
    *thinned = count > limit;
    return *thinned ? thin_out(*keys, count, limit) : count;
}

bool draw_list_add_sprites(struct draw_list *list, const struct draw_list_view *view,
                           struct sprite_set *set) {
    if (!sprite_set_count(set) || !view->viewport->w)
        return true;
    struct list_builder builder = list_builder_of(list, view);
    isobake_terrain terrain = map_terrain(view->map);
    uint32_t *keys;
    size_t count =
        find_sprites_in_box(set, &terrain, builder.world, view->limit, &keys, &list->thinned);
    if (!sort_keys(list, &keys, count))
        return false;
    for (size_t i = 0; i < count && i < view->limit; i++)
        add_sprite(&builder, &set->sprites[keys[i]], &terrain, false);
    return !builder.no_memory;
}

bool draw_list_add_actor(struct draw_list *list, const struct draw_list_view *view,
                         const struct sprite *actor) {
    if (!view->viewport->w)
        return true;
    struct list_builder builder = list_builder_of(list, view);
    isobake_terrain terrain = map_terrain(view->map);
    add_sprite(&builder, actor, &terrain, true);
    return !builder.no_memory;
}

void draw_list_sort(struct draw_list *list) {
    size_t count;
    if (!list->count)
        return;
    isobake_sorter_sort(list->sorter);
    isobake_sorter_order(list->sorter, &list->order, &count);
}

const struct draw_item *draw_list_pick(const struct draw_list *list, int64_t x, int64_t y) {
    for (size_t place = list->count; place-- > 0;)
        if (screen_sprite_covers(&draw_list_at(list, place)->sprite, x, y))
            return draw_list_at(list, place);
    return NULL;
}
