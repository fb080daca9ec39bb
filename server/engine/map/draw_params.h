/* What a viewer chooses about a map's picture, apart from where to look. */
#pragma once

#include "base/color.h"
#include "engine/map/map.h"

struct layer_set {
    uint64_t words[MAP_MAX_LAYERS / 64];
};

enum { DRAW_MAX_TINTS = 8 };

struct layer_tint {
    uint32_t layer;
    uint32_t color; /* premultiplied */
};

struct draw_params {
    struct layer_set layers; /* those that are drawn, after applying group visibility */
    int64_t time_ms;
    uint32_t tint_count;
    struct layer_tint tints[DRAW_MAX_TINTS]; /* on top of the layers' own */
    bool has_overlay; /* animated tiles are left to the client's overlay: see overlay.h */
};

static inline bool layer_set_has(const struct layer_set *set, size_t layer) {
    return set->words[layer / 64] >> (layer % 64) & 1;
}

static inline void layer_set_put(struct layer_set *set, size_t layer, bool member) {
    uint64_t bit = UINT64_C(1) << (layer % 64);
    set->words[layer / 64] = member ? set->words[layer / 64] | bit : set->words[layer / 64] & ~bit;
}

/* The map as its file shows it, at time 0. */
struct draw_params draw_params_default(const struct map_def *def);

/* Shows or hides every layer and group of that name. Showing a layer shows it even in a hidden
 * group. False if none has the name. */
bool draw_params_show(struct draw_params *params, const struct map_def *def, struct text name,
                      bool shown);

/* The smallest box of the world around all the art that is shown. A repeating image counts as far
 * as the editor's canvas goes. */
struct box visible_bounds(const struct draw_params *params, const struct map *map);

/* The tint with which a layer is baked. */
static inline uint32_t layer_tint(const struct draw_params *params, const struct map_def *def,
                                  size_t layer) {
    uint32_t tint = def->layers[layer].tint;
    for (uint32_t i = 0; i < params->tint_count; i++)
        tint =
            params->tints[i].layer == layer ? color_multiply(tint, params->tints[i].color) : tint;
    return tint;
}

/* Whether the layer can add to a chunk's pixels. */
static inline bool layer_is_baked(const struct draw_params *params, const struct map_def *def,
                                  size_t layer) {
    return layer_set_has(&params->layers, layer) && layer_tint(params, def, layer) != 0;
}
