#include "engine/map/draw_params.h"

#include "engine/map/placement.h"

static bool group_is_shown(const struct outlook *outlook, const struct layer *layer) {
    return layer->parent == LAYER_NO_PARENT ||
           layer_set_has(&outlook->layers, (size_t)layer->parent);
}

struct outlook outlook_default(const struct plan *plan) {
    struct outlook outlook = {0};
    for (size_t i = 0; i < plan->layer_count; i++)
        layer_set_put(&outlook.layers, i,
                      plan->layers[i].visible && group_is_shown(&outlook, &plan->layers[i]));
    return outlook;
}

bool outlook_switch(struct outlook *outlook, const struct plan *plan, struct text name,
                    bool shown) {
    struct layer_set switched = {0};
    bool found = false;
    for (size_t i = 0; i < plan->layer_count; i++) {
        const struct layer *layer = &plan->layers[i];
        bool named = text_is(name, layer->name);
        if (!named &&
            (layer->parent == LAYER_NO_PARENT || !layer_set_has(&switched, (size_t)layer->parent)))
            continue;
        found = true;
        layer_set_put(&switched, i, true);
        layer_set_put(&outlook->layers, i,
                      named ? shown : layer->visible && group_is_shown(outlook, layer));
    }
    return found;
}

static struct box decals_box(const struct plan *plan, const struct layer *layer) {
    struct box box = {0};
    for (size_t first = 0; first < layer->decal_count; first += DECAL_RUN)
        box = box_union(box, layer->run_boxes[first / DECAL_RUN]);
    return layer->repeat_w || layer->repeat_h ? box_intersection(box, plan->canvas) : box;
}

struct box outlook_bounds(const struct outlook *outlook, const struct map *map) {
    if (map->world)
        return map->plan->canvas;
    struct box bounds = {0};
    for (size_t i = 0; i < map->plan->layer_count; i++) {
        if (!layer_set_has(&outlook->layers, i))
            continue;
        if (map->trees[i].root)
            bounds = box_union(bounds, map->trees[i].root->summary.extent.box);
        bounds = box_union(bounds, decals_box(map->plan, &map->plan->layers[i]));
    }
    return box_is_empty(bounds) ? (struct box){0} : bounds;
}
