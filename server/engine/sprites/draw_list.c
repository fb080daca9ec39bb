#include "engine/sprites/draw_list.h"

#include "base/array.h"
#include "engine/map/layer_walk.h"
#include "engine/sprites/sprite_elevation.h"
#include "geometry/viewport.h"

#include <stdlib.h>

/* Looking at this many cells takes as long as listing one sprite. */
enum { CELLS_PER_SPRITE = 32 };

void draw_list_clear(struct draw_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        const struct listed *item = &list->items[i];
        if (item->layer != NO_LAYER)
            continue;
        label_unref(item->name);
        if (!item->cell)
            art_unref((struct art *)item->figure.art);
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
struct filling {
    struct draw_list *list;
    const struct sight *sight;
    struct box world; /* outside which nothing shows */
    size_t layer;
    bool no_memory, overflowed;
};

static struct filling filling_of(struct draw_list *list, const struct sight *sight) {
    /* Rounding, and being at least a pixel large, can bring in what lies a pixel away. */
    int64_t margin = (int64_t)ceil(1 / sight->viewport->zoom);
    struct box seen = viewport_world(sight->viewport);
    struct box world = {seen.x0 - margin, seen.y0 - margin, seen.x1 + margin, seen.y1 + margin};
    return (struct filling){.list = list, .sight = sight, .world = world};
}

static struct box on_screen(const struct viewport *viewport, struct box world) {
    struct box box = {(int64_t)zoomed_edge((double)world.x0, viewport->zoom),
                      (int64_t)zoomed_edge((double)world.y0, viewport->zoom),
                      (int64_t)zoomed_edge((double)world.x1, viewport->zoom),
                      (int64_t)zoomed_edge((double)world.y1, viewport->zoom)};
    box.x1 = max64(box.x1, box.x0 + 1);
    box.y1 = max64(box.y1, box.y0 + 1);
    return box_moved(box, -viewport->left, -viewport->top);
}

static bool make_room(struct draw_list *list) {
    return (list->sorter || isobake_sorter_create(0, &list->sorter) == ISOBAKE_OK) &&
           ARRAY_RESERVE(list->items, list->capacity, list->count + 1) &&
           (list->count < isobake_sorter_capacity(list->sorter) ||
            isobake_sorter_reserve(list->sorter, list->capacity) == ISOBAKE_OK);
}

/* The exact test. Whether the item was listed. */
static bool offer(struct filling *filling, struct listed *item, isobake_rect footprint) {
    const struct viewport *viewport = filling->sight->viewport;
    struct draw_list *list = filling->list;
    item->figure.box = on_screen(viewport, item->world);
    if (box_is_empty(item->world) ||
        !box_meets(item->figure.box, (struct box){0, 0, viewport->w, viewport->h}))
        return false;
    filling->no_memory = filling->no_memory || !make_room(list);
    if (filling->no_memory || isobake_sorter_add(list->sorter, footprint.x, footprint.y,
                                                 footprint.w, footprint.h) != ISOBAKE_OK)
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

static void offer_scenery(struct filling *filling, struct listed *item, const struct placed *placed,
                          isobake_rect footprint) {
    const struct sight *sight = filling->sight;
    const struct art *art = look_art(placed->look, sight->outlook->time_ms);
    item->figure.art = art;
    item->figure.color = pixel_scale(sight->map->plan->layers[item->layer].tint, placed->opacity);
    item->world = box_moved(art_box(art), placed->x, placed->y);
    offer(filling, item, footprint);
    filling->overflowed = filling->list->count > sight->limit;
}

static void offer_tile(const struct placed *placed, void *context) {
    struct filling *filling = context;
    struct listed item = {
        .layer = (int32_t)filling->layer, .cell = placed->cell, .tile = placed->tile};
    if (!filling->overflowed)
        offer_scenery(
            filling, &item, placed,
            scenery_tile_footprint(filling->sight->map->plan, placed->cell, placed->tile));
}

/* `budget` is the number of cells that may still be looked at. */
static void offer_tiles(struct filling *filling, double *budget) {
    struct walk walk = walk_prepare(filling->sight->map, filling->layer, filling->world);
    struct box area = walk.area.box, overhang = walk.overhang;
    if (box_is_empty(overhang))
        return;
    *budget -= (double)(area.x1 - area.x0 + overhang.x1 - overhang.x0) *
               (double)(area.y1 - area.y0 + overhang.y1 - overhang.y0) * 2 /
               ((double)walk.placer.grid.tile_w * walk.placer.grid.tile_h);
    filling->overflowed = *budget < 0;
    if (!filling->overflowed)
        walk_forward(&walk, offer_tile, filling);
}

static void offer_object(struct filling *filling, struct scenery_object object) {
    const struct plan *plan = filling->sight->map->plan;
    const struct decal *decal = &plan->layers[object.layer].decals[object.decal];
    struct listed item = {
        .layer = (int32_t)object.layer, .cell = decal->cell, .decal = object.decal};
    struct placed placed = {
        .look = decal->look, .x = decal->x, .y = decal->y, .opacity = decal->opacity};
    offer_scenery(filling, &item, &placed, scenery_object_footprint(plan, decal));
}

/* Layer by layer, so that of two on one spot the upper is painted last. */
static void offer_layers(struct filling *filling, const struct scenery *scenery) {
    const struct sight *sight = filling->sight;
    const struct plan *plan = sight->map->plan;
    double budget = (double)sight->limit * CELLS_PER_SPRITE;
    uint32_t *keys = NULL;
    size_t count = scenery->index ? index_query(scenery->index, filling->world, &keys) : 0, at = 0;
    filling->overflowed = count > sight->limit;
    filling->no_memory = !filling->overflowed && !sort_keys(filling->list, &keys, count);
    if (filling->no_memory)
        return;
    for (size_t layer = 0; layer < plan->layer_count && !filling->overflowed; layer++) {
        bool shown =
            layer_set_has(&scenery->layers, layer) && outlook_bakes(sight->outlook, plan, layer);
        filling->layer = layer;
        if (shown && plan->layers[layer].kind == LAYER_TILES)
            offer_tiles(filling, &budget);
        for (; at < count && scenery->objects[keys[at]].layer == layer; at++)
            if (shown)
                offer_object(filling, scenery->objects[keys[at]]);
    }
}

bool draw_list_add_scenery(struct draw_list *list, const struct sight *sight,
                           const struct scenery *scenery, struct layer_set *baked) {
    if (!scenery->layer_count || !sight->viewport->w)
        return true;
    struct filling filling = filling_of(list, sight);
    offer_layers(&filling, scenery);
    if (filling.overflowed) {
        draw_list_clear(list);
        list->baked = true;
    }
    for (size_t word = 0; !list->baked && word < COUNT_OF(baked->words); word++)
        baked->words[word] &= ~scenery->layers.words[word];
    return !filling.no_memory;
}

static void offer_sprite(struct filling *filling, const struct sprite *sprite,
                         const isobake_terrain *terrain) {
    const struct sight *sight = filling->sight;
    struct stance stance = sprite_stance(sprite, sight->map->plan);
    struct listed item = {.figure = {.color = PIXEL_WHITE, .cuboid = stance.cuboid},
                          .world = stance.reach,
                          .layer = NO_LAYER,
                          .number = sprite->number,
                          .name = sprite->name};
    if (stance.look) {
        item.cell = sprite->cell;
        item.figure.art = look_art(stance.look, sight->outlook->time_ms);
        item.world = box_moved(art_box(item.figure.art), stance.x, stance.y);
    } else if (sprite->image) {
        item.figure.art = sprite->image->art;
    } else {
        item.figure.color = sprite->color;
    }
    item.world = box_moved(item.world, 0, -footing_of(terrain, sprite));
    if (!offer(filling, &item, (isobake_rect){sprite->x, sprite->y, sprite->w, sprite->d}))
        return;
    label_ref(sprite->name);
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

bool draw_list_add_sprites(struct draw_list *list, const struct sight *sight,
                           struct sprite_set *set) {
    if (!sprite_set_count(set) || !sight->viewport->w)
        return true;
    struct filling filling = filling_of(list, sight);
    isobake_terrain terrain = map_terrain(sight->map);
    uint32_t *keys;
    size_t count = index_query(set->index, footing_search_box(&terrain, filling.world), &keys);
    list->thinned = count > sight->limit;
    if (list->thinned)
        count = thin_out(keys, count, sight->limit);
    if (!sort_keys(list, &keys, count))
        return false;
    for (size_t i = 0; i < count && i < sight->limit; i++)
        offer_sprite(&filling, &set->sprites[keys[i]], &terrain);
    return !filling.no_memory;
}

void draw_list_sort(struct draw_list *list) {
    size_t count;
    if (!list->count)
        return;
    isobake_sorter_sort(list->sorter);
    isobake_sorter_order(list->sorter, &list->order, &count);
}

const struct listed *draw_list_pick(const struct draw_list *list, int64_t x, int64_t y) {
    for (size_t place = list->count; place-- > 0;)
        if (figure_covers(&draw_list_at(list, place)->figure, x, y))
            return draw_list_at(list, place);
    return NULL;
}
