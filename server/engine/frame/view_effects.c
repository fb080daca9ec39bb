#include "engine/frame/view_effects.h"

#include "engine/map/map_terrain.h"
#include "engine/map/placement.h"
#include "geometry/grid.h"

#include <stdlib.h>

/* The layers and groups with this name, and all layers inside those groups. */
static struct layer_set layers_named(const struct map_def *def, struct text name) {
    struct layer_set named = {0};
    for (size_t i = 0; i < def->layer_count; i++) {
        int parent = def->layers[i].parent;
        layer_set_put(&named, i,
                      text_is(name, def->layers[i].name) ||
                          (parent != LAYER_NO_PARENT && layer_set_has(&named, (size_t)parent)));
    }
    return named;
}

/* The last tile layer of `set` that is in `other`, or without `is_in_other` that is not. Null if
 * there is none. */
static const struct layer *last_tile_layer(const struct map_def *def, const struct layer_set *set,
                                           const struct layer_set *other, bool is_in_other) {
    for (size_t i = def->layer_count; i-- > 0;)
        if (def->layers[i].kind == LAYER_TILES && layer_set_has(set, i) &&
            (other && layer_set_has(other, i)) == is_in_other)
            return &def->layers[i];
    return NULL;
}

static bool tint_baked_layers(const struct tint *tint, const struct map_def *def,
                              const struct layer_set *sorted, struct draw_params *params,
                              struct fault *fault) {
    struct layer_set named = layers_named(def, tint->layer);
    for (size_t i = 0; i < def->layer_count; i++) {
        if (!layer_set_has(&named, i) || def->layers[i].kind == LAYER_GROUP ||
            (sorted && layer_set_has(sorted, i)))
            continue;
        if (params->tint_count == DRAW_MAX_TINTS)
            return FAIL(fault, ISOBAKE_TOO_LARGE, "a view may tint %d baked layers",
                        DRAW_MAX_TINTS);
        params->tints[params->tint_count++] =
            (struct layer_tint){(uint32_t)i, color_premultiply(tint->color)};
    }
    return true;
}

/* `*ground_cells` counts those that have been tinted so far. */
static bool resolve_tint(const struct tint *tint, const struct map_def *def,
                         const struct layer_set *sorted, struct draw_params *params,
                         size_t *ground_cells, struct fault *fault) {
    if (tint->layer.size && !map_def_has_layer(def, tint->layer))
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "the map has no layer '%.*s'",
                    TEXT_ARG(tint->layer));
    if (box_is_empty(tint->cells))
        return tint_baked_layers(tint, def, sorted, params, fault);
    if (tint->layer.size) {
        struct layer_set named = layers_named(def, tint->layer);
        const struct layer *baked = last_tile_layer(def, &named, sorted, false);
        if (!baked)
            return true;
        if (sorted && tint->color >> 24 != 255)
            return FAIL(fault, ISOBAKE_BAD_REQUEST,
                        "layer '%s' is baked: sort it to fade single cells", baked->name);
    }
    *ground_cells += (tint->color | 0xff000000u) != COLOR_WHITE ? box_area(tint->cells) : 0;
    return *ground_cells <= MAX_TINTED_GROUND_CELLS ||
           FAIL(fault, ISOBAKE_TOO_LARGE, "a view may tint %d cells of the ground",
                MAX_TINTED_GROUND_CELLS);
}

size_t find_blocking_layer(const struct map_def *def, struct text name) {
    size_t layer = 0;
    while (layer < def->layer_count &&
           (def->layers[layer].kind != LAYER_TILES || !text_is(name, def->layers[layer].name)))
        layer++;
    return layer;
}

bool view_effects_resolve(const struct view_effects *effects, const struct map_def *def,
                          const struct layer_set *sorted, struct draw_params *params,
                          struct fault *fault) {
    size_t ground_cells = 0;
    for (size_t i = 0; i < effects->tint_count; i++) {
        if (!resolve_tint(&effects->tints[i], def, sorted, params, &ground_cells, fault)) {
            fault_prefix(fault, "tints[%zu]", i);
            return false;
        }
    }
    return !effects->blocked_by.size ||
           find_blocking_layer(def, effects->blocked_by) < def->layer_count ||
           FAIL(fault, ISOBAKE_BAD_REQUEST, "light.blocked_by: the map has no tile layer '%.*s'",
                TEXT_ARG(effects->blocked_by));
}

struct blocking_layer {
    const struct map *map;
    size_t layer;
};

static bool has_tile(void *context, int64_t x, int64_t y) {
    const struct blocking_layer *blocking = context;
    return max64(llabs(x), llabs(y)) <= GRID_LIMIT &&
           map_cell(blocking->map, blocking->layer, (int32_t)x, (int32_t)y);
}

bool view_effects_light(const struct view_effects *effects, const struct map *map, uint64_t version,
                        const struct viewport *viewport, struct light_map *light) {
    isobake_terrain ground = map_terrain(map);
    struct blocking_layer blocking = {map, find_blocking_layer(map->def, effects->blocked_by)};
    struct light_view view = {map->def->grid,
                              viewport_world(viewport),
                              viewport->zoom,
                              &ground,
                              {effects->blocked_by.size ? has_tile : NULL, &blocking},
                              hash_with(version, blocking.layer)};
    return light_map_update(light, &effects->lighting, &view);
}

static void apply_tint(const struct tint *tint, const struct map_def *def, struct draw_list *list) {
    struct layer_set named = layers_named(def, tint->layer);
    for (struct draw_item *item = list->items; item < list->items + list->count; item++)
        if (item->layer != NO_LAYER &&
            (!tint->layer.size || layer_set_has(&named, (size_t)item->layer)) &&
            tint_covers(tint, item->solid.footprint))
            screen_sprite_multiply(&item->sprite, tint->color);
}

static bool is_revealed(const struct view_effects *effects, const struct draw_item *item) {
    struct text name = item->layer == NO_LAYER ? shared_string_text(item->name) : (struct text){0};
    for (size_t i = 0; item->layer == NO_LAYER && i < effects->revealed_count; i++) {
        struct sprite_id id = effects->revealed[i];
        if (id.number == item->number && id.name.size == name.size &&
            (!name.size || !memcmp(id.name.bytes, name.bytes, name.size)))
            return true;
    }
    return false;
}

static void fade_what_hides(const struct view_effects *effects, struct draw_list *list) {
    struct drawn_box behind[ISOBAKE_MAX_REVEALED];
    size_t count = 0;
    for (size_t place = 0; place < list->count; place++) {
        struct draw_item *item = &list->items[list->order[place]];
        struct drawn_box drawn = {item->world, item->solid};
        int64_t opacity = 255;
        if (is_revealed(effects, item)) {
            if (count < ISOBAKE_MAX_REVEALED)
                behind[count++] = drawn;
            continue;
        }
        for (size_t i = 0; !item->is_actor && i < count; i++)
            opacity = min64(opacity, reveal_opacity(&behind[i], &drawn, effects->reveal_opacity));
        screen_sprite_multiply(&item->sprite, (uint32_t)opacity << 24 | 0xffffff);
    }
}

static void light_sprites(const struct placed_lights *lights, struct draw_list *list) {
    isobake_footprint footprints[LIGHT_COLORS_AT_ONCE];
    uint32_t colors[LIGHT_COLORS_AT_ONCE];
    for (size_t first = 0; first < list->count; first += LIGHT_COLORS_AT_ONCE) {
        size_t count = (size_t)min64((int64_t)(list->count - first), LIGHT_COLORS_AT_ONCE);
        for (size_t i = 0; i < count; i++)
            footprints[i] = list->items[first + i].solid.footprint;
        light_colors(lights, footprints, count, colors);
        for (size_t i = 0; i < count; i++)
            screen_sprite_multiply(&list->items[first + i].sprite, colors[i]);
    }
}

void view_effects_apply(const struct view_effects *effects, const struct map_def *def,
                        const struct light_map *light, struct draw_list *list) {
    for (size_t i = 0; list->count && i < effects->tint_count; i++)
        apply_tint(&effects->tints[i], def, list);
    if (effects->revealed_count)
        fade_what_hides(effects, list);
    if (light)
        light_sprites(&light->lights, list);
}

size_t view_effects_tint_ground(const struct view_effects *effects, const struct map *map,
                                const struct layer_set *baked, struct screen_sprite *cells) {
    isobake_terrain terrain = map_terrain(map);
    size_t count = 0;
    for (size_t i = 0; i < effects->tint_count; i++) {
        const struct tint *tint = &effects->tints[i];
        struct layer_set named = layers_named(map->def, tint->layer);
        const struct layer *layer =
            tint->layer.size ? last_tile_layer(map->def, &named, baked, true) : NULL;
        uint32_t color = tint->color | 0xff000000u;
        size_t area = box_area(tint->cells), w = (size_t)(tint->cells.x1 - tint->cells.x0);
        if ((tint->layer.size && !layer) || color == COLOR_WHITE ||
            area > MAX_TINTED_GROUND_CELLS - count)
            continue;
        for (size_t at = 0; cells && at < area; at++) {
            size_t column = at % w, row = at / w;
            isobake_footprint footprint = {(double)tint->cells.x0 + (double)column,
                                           (double)tint->cells.y0 + (double)row, 1, 1};
            int64_t z = (int64_t)footprint_elevation(&terrain, footprint) +
                        (layer ? layer_elevation(layer) : 0);
            struct screen_sprite *cell = &cells[count + at];
            *cell = (struct screen_sprite){.color = color};
            cell->box = cuboid_place(map->def->grid, footprint, z, 0, &cell->cuboid);
        }
        count += area;
    }
    return count;
}
