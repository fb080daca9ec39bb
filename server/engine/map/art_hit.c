#include "engine/map/art_hit.h"

#include "engine/map/layer_walk.h"
#include "engine/map/object_shape.h"

struct art_search {
    int64_t x, y, time_ms;
    size_t layer;
    uint32_t tint;
    struct art_hit hit;
};

static bool has_ink(const struct art_search *search, const struct placed_art *placed) {
    const struct art *art = tile_animation_art(placed->animation, search->time_ms);
    struct box box = box_moved(art_box(art), placed->x, placed->y);
    return box_contains(box, search->x, search->y) &&
           pixel_tint(image_row(&art->image, (int32_t)(search->y - box.y0))[search->x - box.x0],
                      pixel_scale(search->tint, placed->opacity));
}

/* Cells come in paint order, so the last one with ink stays. */
static void try_cell(const struct placed_art *placed, void *context) {
    struct art_search *search = context;
    if (has_ink(search, placed))
        search->hit = (struct art_hit){placed->cell, search->layer, placed->tile, NULL};
}

struct art_hit art_hit_of_decal(const struct map_def *def, size_t layer,
                                const struct decal *decal) {
    isobake_tile tile = tile_object_cell(def, decal->object, decal->position);
    return (struct art_hit){decal->cell, layer, tile, decal->object};
}

static void try_objects(struct art_search *search, const struct map_def *def,
                        const struct object_list *list) {
    for (size_t i = list->decal_count; i-- > 0 && !search->hit.cell;) {
        const struct decal *decal = &list->decals[i];
        struct placed_art placed = {
            .animation = decal->animation, .x = decal->x, .y = decal->y, .opacity = decal->opacity};
        if (has_ink(search, &placed))
            search->hit = art_hit_of_decal(def, search->layer, decal);
    }
}

struct art_hit art_hit_at(const struct map *map, const struct draw_params *params, int64_t x,
                          int64_t y) {
    struct art_search search = {x, y, params->time_ms, .layer = map->def->layer_count};
    while (!search.hit.cell && search.layer-- > 0) {
        const struct layer *layer = &map->def->layers[search.layer];
        if (!layer_is_baked(params, map->def, search.layer))
            continue;
        search.tint = layer->tint;
        if (layer->kind == LAYER_TILES) {
            struct layer_walk walk =
                layer_walk_prepare(map, search.layer, (struct box){x, y, x + 1, y + 1});
            layer_walk_forward(&walk, try_cell, &search);
        } else if (layer->kind == LAYER_OBJECTS) {
            try_objects(&search, map->def, map_objects(map, search.layer));
        }
    }
    return search.hit;
}

double art_hit_work(const struct map *map) {
    double work = 0, cell_area = map->def->grid.tile_w * (map->def->grid.tile_h / 2.0);
    for (size_t layer = 0; layer < map->def->layer_count; layer++) {
        const struct node *root = map->trees[layer].root;
        struct box reach = root ? root->summary.overhang : (struct box){0};
        work += (double)(reach.x1 - reach.x0) * (double)(reach.y1 - reach.y0) / cell_area +
                (double)map_objects(map, layer)->decal_count;
    }
    return work;
}
