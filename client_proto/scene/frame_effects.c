#include "scene/frame_effects.h"

#include "base/array.h"
#include "base/hash.h"

#include <stdlib.h>

/* Further out, following the hills would take the terrain of thousands of blocks. */
enum { MAX_DRAPED_LEVEL = 3 };

/* Keeps the first failure. */
#define REPORT(fault, ...) ((fault)->status ? (void)0 : fault_set(fault, __VA_ARGS__))

static void release_picture(struct frame_effects *effects, const struct picture_callbacks *game) {
    if (effects->picture.w && game->release)
        game->release(game->context, &effects->picture);
    effects->picture = (isobake_picture){0};
}

void frame_effects_finish(struct frame_effects *effects, const struct picture_callbacks *game) {
    release_picture(effects, game);
    light_map_finish(&effects->light);
    free(effects->cells);
}

/* Whether the layer, or a group that holds it, has the name. */
static bool is_named(const struct held_layers *layers, int64_t layer, struct text name) {
    for (; layer >= 0 && (size_t)layer < layers->count; layer = layers->items[layer].parent)
        if (text_is(name, layers->items[layer].name))
            return true;
    return false;
}

bool tint_is_baked(const struct tint *tint, const struct held_map *map) {
    for (size_t i = 0; box_is_empty(tint->cells) && i < map->layers.count; i++)
        if (!map->layers.items[i].is_group && !map->layers.items[i].is_sorted &&
            is_named(&map->layers, (int64_t)i, tint->layer))
            return true;
    return false;
}

bool can_block_light(const char *name, const struct held_map *map) {
    for (size_t i = 0; name && i < map->layers.count; i++)
        if (map->layers.items[i].has_cells && !strcmp(map->layers.items[i].name, name))
            return true;
    return false;
}

static bool check_tint(const struct tint *tint, const struct held_layers *layers, bool may_fade,
                       struct fault *fault) {
    bool is_found = !tint->layer.size;
    for (size_t i = 0; tint->layer.size && i < layers->count; i++) {
        const struct held_layer *layer = &layers->items[i];
        if (!is_named(layers, (int64_t)i, tint->layer))
            continue;
        is_found = true;
        if (layer->has_cells && !layer->is_sorted && !box_is_empty(tint->cells) && !may_fade &&
            tint->color >> 24 != 255)
            return FAIL(fault, ISOBAKE_BAD_REQUEST,
                        "layer '%s' is baked: sort it to fade single cells", layer->name);
    }
    return is_found ||
           FAIL(fault, ISOBAKE_BAD_REQUEST, "the map has no layer '%.*s'", TEXT_ARG(tint->layer));
}

/* `color` is not premultiplied. */
static inline void multiply(struct shown_sprite *shown, uint32_t color) {
    uint32_t factor = shown->part && color >> 24 != 255 ? color_premultiply(color) : color;
    shown->color = shown->color == COLOR_WHITE ? factor : color_multiply(shown->color, factor);
}

static void tint_things(const struct tint *tint, struct shown_sprites *sprites) {
    const struct held_layers *layers = &sprites->wants->map->layers;
    int64_t layer = -1;
    bool is_meant = !tint->layer.size;
    for (size_t i = 0; i < sprites->thing_count; i++) {
        struct shown_sprite *shown = &sprites->items[i];
        if (!sprites->merge.is_shown[i])
            continue;
        if (tint->layer.size && shown->item->layer != layer) {
            layer = shown->item->layer;
            is_meant = is_named(layers, layer, tint->layer);
        }
        if (is_meant && tint_covers(tint, shown->solid.footprint))
            multiply(shown, tint->color);
    }
}

/* The last of the tint's tile layers that is in the chunks, or null. */
static const struct held_layer *baked_layer_of(const struct tint *tint,
                                               const struct held_map *map) {
    for (size_t i = map->layers.count; i-- > 0;) {
        const struct held_layer *layer = &map->layers.items[i];
        if (layer->has_cells && layer->is_shown && (!layer->is_sorted || map->sorted_baked) &&
            is_named(&map->layers, (int64_t)i, tint->layer))
            return layer;
    }
    return NULL;
}

static bool place_cell(struct shown_sprites *sprites, isobake_footprint footprint, int32_t z,
                       uint32_t color, isobake_face *face) {
    struct cuboid cuboid;
    isobake_area target;
    isobake_face faces[ISOBAKE_BOX_FACES];
    int32_t ground;
    struct box world = cuboid_place(sprites->wants->map->grid, footprint, z, 0, &cuboid);
    if (!shown_sprites_find_ground(sprites, footprint, world, &ground) ||
        !scene_view_place(sprites->view, box_moved(world, 0, -(int64_t)ground), &target))
        return false;
    faces_on_screen(cuboid, target, color, faces);
    *face = faces[0];
    return true;
}

/* `*tinted` counts the cells so far, on the screen or not. */
static bool tint_ground(struct frame_effects *effects, const struct tint *tint, size_t *tinted,
                        struct shown_sprites *sprites, isobake_frame *frame, struct fault *fault) {
    const struct held_layer *layer =
        tint->layer.size ? baked_layer_of(tint, sprites->wants->map) : NULL;
    uint32_t color = tint->color | 0xff000000u;
    size_t area = box_area(tint->cells);
    if ((tint->layer.size && !layer) || color == COLOR_WHITE)
        return true;
    if (area > MAX_TINTED_GROUND_CELLS - *tinted)
        return FAIL(fault, ISOBAKE_TOO_LARGE, "a view may tint %d cells of the ground",
                    MAX_TINTED_GROUND_CELLS);
    *tinted += area;
    if (!ARRAY_RESERVE(effects->cells, effects->cell_capacity, frame->ground_tint_count + area))
        return fail_no_memory(fault);
    frame->ground_tints = effects->cells;
    for (int64_t y = tint->cells.y0; area && y < tint->cells.y1; y++)
        for (int64_t x = tint->cells.x0; x < tint->cells.x1; x++)
            frame->ground_tint_count += place_cell(
                sprites, (isobake_footprint){(double)x, (double)y, 1, 1},
                layer ? layer->elevation : 0, color, &effects->cells[frame->ground_tint_count]);
    return true;
}

static void apply_tints(struct frame_effects *effects, const struct effect_settings *settings,
                        struct shown_sprites *sprites, isobake_frame *frame, struct fault *fault) {
    const struct held_map *map = sprites->wants->map;
    size_t tinted = 0;
    for (size_t i = 0; i < settings->tint_count; i++) {
        const struct tint *tint = &settings->tints[i];
        struct fault problem;
        if (check_tint(tint, &map->layers, !sprites->has_sprites, &problem) &&
            tint_ground(effects, tint, &tinted, sprites, frame, &problem))
            tint_things(tint, sprites);
        else if (map->is_current)
            REPORT(fault, problem.status, "tints[%zu]: %s", i, problem.message);
    }
}

static bool is_revealed(const struct effect_settings *settings, const struct shown_sprite *shown) {
    isobake_sprite_id id = shown->blit.id;
    for (size_t i = 0; !shown->item && i < settings->revealed_count; i++) {
        isobake_sprite_id wanted = settings->revealed[i];
        if (wanted.name ? id.name && !strcmp(id.name, wanted.name)
                        : !id.name && id.number == wanted.number)
            return true;
    }
    return false;
}

static void fade_what_hides(const struct effect_settings *settings, struct shown_sprites *sprites) {
    struct drawn_box behind[ISOBAKE_MAX_REVEALED];
    size_t count = 0;
    for (size_t at = 0; at < sprites->count; at++) {
        struct shown_sprite *shown = &sprites->items[sprites->order[at]];
        int64_t opacity = 255;
        if (is_revealed(settings, shown)) {
            if (count < ISOBAKE_MAX_REVEALED)
                behind[count++] = (struct drawn_box){shown->world, shown->solid};
            continue;
        }
        for (size_t i = 0; !shown->is_actor && i < count; i++)
            if (box_meets(behind[i].world, shown->world))
                opacity =
                    min64(opacity, reveal_opacity(&behind[i],
                                                  &(struct drawn_box){shown->world, shown->solid},
                                                  settings->reveal_opacity));
        if (opacity < 255)
            multiply(shown, (uint32_t)opacity << 24 | 0xffffff);
    }
}

static bool update_light(struct frame_effects *effects, const struct effect_settings *settings,
                         const struct shown_sprites *sprites) {
    struct wants *wants = sprites->wants;
    const struct held_map *map = wants->map;
    struct light_view view = {
        map->grid,
        sprites->view->world,
        sprites->view->zoom,
        sprites->view->level <= MAX_DRAPED_LEVEL ? &wants->terrain : NULL,
        {can_block_light(settings->blocked_by, map) ? wants_blocks_light : NULL, wants},
        hash_with(hash_with(map->version, map->edits), effects->retries)};
    wants->requested_terrain = false;
    bool ok = light_map_update(&effects->light, &settings->lighting, &view);
    effects->retries += wants->requested_terrain;
    return ok;
}

/* It changes in most frames, so it keeps its texture where the game can update one. */
static bool upload_light(struct frame_effects *effects, const struct picture_callbacks *game) {
    const struct light_map *light = &effects->light;
    isobake_picture *picture = &effects->picture;
    uint64_t stamp = light->hash | OWN_STAMP;
    if (picture->stamp == stamp)
        return true;
    if (game->upload && game->upload_part && picture->w == light->w && picture->h == light->h) {
        bool updated = game->upload_part(game->context, picture,
                                         (isobake_area){0, 0, light->w, light->h}, light->pixels);
        picture->stamp = updated ? stamp : 0;
        return updated;
    }
    release_picture(effects, game);
    *picture = (isobake_picture){stamp, light->w, light->h, .pixels = light->pixels,
                                 .pixels_size = (size_t)light->w * (size_t)light->h * 4};
    if (!game->upload)
        return true;
    if (!game->upload(game->context, picture))
        *picture = (isobake_picture){0};
    picture->pixels = NULL;
    picture->pixels_size = 0;
    return picture->w != 0;
}

static void light_sprites(const struct placed_lights *lights, struct shown_sprites *sprites) {
    isobake_footprint footprints[LIGHT_COLORS_AT_ONCE];
    uint32_t colors[LIGHT_COLORS_AT_ONCE];
    for (size_t first = 0; first < sprites->count; first += LIGHT_COLORS_AT_ONCE) {
        size_t count = (size_t)min64((int64_t)(sprites->count - first), LIGHT_COLORS_AT_ONCE);
        for (size_t i = 0; i < count; i++)
            footprints[i] = sprites->items[sprites->order[first + i]].solid.footprint;
        light_colors(lights, footprints, count, colors);
        for (size_t i = 0; i < count; i++)
            multiply(&sprites->items[sprites->order[first + i]], colors[i]);
    }
}

static void apply_light(struct frame_effects *effects, const struct effect_settings *settings,
                        struct shown_sprites *sprites, isobake_frame *frame, struct fault *fault) {
    const struct scene_view *view = sprites->view;
    const struct held_map *map = sprites->wants->map;
    if (settings->blocked_by && map->is_current && !can_block_light(settings->blocked_by, map))
        REPORT(fault, ISOBAKE_BAD_REQUEST, "light.blocked_by: the map has no tile layer '%.255s'",
               settings->blocked_by);
    if (!update_light(effects, settings, sprites)) {
        effects->picture.stamp = 0;
        fail_no_memory(fault);
        return;
    }
    light_sprites(&effects->light.lights, sprites);
    if (!upload_light(effects, &sprites->wants->cache->callbacks)) {
        fault_set(fault, ISOBAKE_FAILED,
                  "the game's upload function refused the picture of the light");
        return;
    }
    isobake_rect world = effects->light.world;
    frame->light = &effects->picture;
    frame->light_target = (isobake_rect){world.x * view->zoom - (double)view->left,
                                         world.y * view->zoom - (double)view->top,
                                         world.w * view->zoom, world.h * view->zoom};
}

void frame_effects_apply(struct frame_effects *effects, const struct effect_settings *settings,
                         struct shown_sprites *sprites, isobake_frame *frame, struct fault *fault) {
    apply_tints(effects, settings, sprites, frame, fault);
    if (settings->revealed_count)
        fade_what_hides(settings, sprites);
    if (lighting_is_on(&settings->lighting) && sprites->view->w)
        apply_light(effects, settings, sprites, frame, fault);
}

void frame_effects_add_quads(const isobake_frame *frame, struct shown_sprites *sprites,
                             struct quads *quads) {
    quads_set_blend(quads, ISOBAKE_MULTIPLY);
    if (frame->ground_tint_count)
        quads_add_faces(quads, frame->ground_tints, frame->ground_tint_count,
                        quads_white_pixel(sprites->wants->cache, sprites->fault));
    isobake_vertex *out = frame->light ? quads_add(quads, frame->light) : NULL;
    isobake_rect at = frame->light_target;
    for (int i = 0; out && i < 4; i++) {
        int right = i == 1 || i == 2, low = i / 2;
        vertex_set(&out[i], (float)(at.x + right * at.w), (float)(at.y + low * at.h), COLOR_WHITE,
                   (float)right, (float)low);
    }
    quads_set_blend(quads, ISOBAKE_OVER);
}
