#include "engine/map/draw_params.h"

#include "engine/map/placement.h"

static bool group_is_shown(const struct draw_params *params, const struct layer *layer) {
    return layer->parent == LAYER_NO_PARENT ||
           layer_set_has(&params->layers, (size_t)layer->parent);
}

struct draw_params draw_params_default(const struct map_def *def) {
    struct draw_params params = {0};
    for (size_t i = 0; i < def->layer_count; i++)
        layer_set_put(&params.layers, i,
                      def->layers[i].visible && group_is_shown(&params, &def->layers[i]));
    return params;
}

bool draw_params_show(struct draw_params *params, const struct map_def *def, struct text name,
                      bool shown) {
    struct layer_set switched = {0};
    bool found = false;
    for (size_t i = 0; i < def->layer_count; i++) {
        const struct layer *layer = &def->layers[i];
        bool named = text_is(name, layer->name);
        if (!named &&
            (layer->parent == LAYER_NO_PARENT || !layer_set_has(&switched, (size_t)layer->parent)))
            continue;
        found = true;
        layer_set_put(&switched, i, true);
        layer_set_put(&params->layers, i,
                      named ? shown : layer->visible && group_is_shown(params, layer));
    }
    return found;
}

static struct box decals_box(const struct map_def *def, const struct layer *layer) {
    struct box box = {0};
    for (size_t first = 0; first < layer->decal_count; first += DECAL_RUN)
        box = box_union(box, layer->run_boxes[first / DECAL_RUN]);
    return layer->repeat_w || layer->repeat_h ? box_intersection(box, def->canvas) : box;
}

struct box visible_bounds(const struct draw_params *params, const struct map *map) {
    if (map->world)
        return map->def->canvas;
    struct box bounds = {0};
    for (size_t i = 0; i < map->def->layer_count; i++) {
        if (!layer_set_has(&params->layers, i))
            continue;
        if (map->trees[i].root)
            bounds = box_union(bounds, map->trees[i].root->summary.extent.box);
        bounds = box_union(bounds, decals_box(map->def, &map->def->layers[i]));
    }
    return box_is_empty(bounds) ? (struct box){0} : bounds;
}
