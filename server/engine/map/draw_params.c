#include "engine/map/draw_params.h"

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

struct box visible_bounds(const struct draw_params *params, const struct map *map) {
    return map->ops->bounds(map, params);
}
