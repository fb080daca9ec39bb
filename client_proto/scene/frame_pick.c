#include "scene/frame_pick.h"

#include "scene/ink_mask.h"

#include <isobake/hit.h>

static void copy_name(char *out, size_t size, const char *name) {
    size_t length = name ? strnlen(name, size - 1) : 0;
    memcpy(out, name ? name : "", length);
    out[length] = '\0';
}

/* The pixel of the source that lies under the centre of a pixel of the target. */
static int64_t source_pixel(int64_t offset, int32_t source, int32_t target) {
    return (2 * offset + 1) * source / (2 * (int64_t)target);
}

/* `x` and `y` are from the corner of the part's area. */
static bool part_has_ink(const struct cached_part *part, int64_t x, int64_t y) {
    return !part->mask || ink_mask_has(part->mask, part->area.w, x, y);
}

static bool covers(const struct shown_sprite *shown, int64_t x, int64_t y) {
    const isobake_sprite_blit *blit = &shown->blit;
    isobake_area at = blit->target, from = blit->source;
    if (x < at.x || y < at.y || x - at.x >= at.w || y - at.y >= at.h || !(shown->color >> 24))
        return false;
    if (shown->part) {
        int64_t across = source_pixel(blit->flip ? at.w - 1 - (x - at.x) : x - at.x, from.w, at.w);
        return part_has_ink(shown->part, from.x - shown->part->area.x + across,
                            from.y - shown->part->area.y + source_pixel(y - at.y, from.h, at.h));
    }
    for (int i = 0; i < ISOBAKE_BOX_FACES; i++)
        if (isobake_point_in_polygon((isobake_point){(double)x + 0.5, (double)y + 0.5},
                                     blit->faces[i].points, FACE_CORNERS))
            return true;
    return false;
}

/* The last that is painted on the pixel. */
static const struct shown_sprite *find_sprite(const struct shown_sprites *sprites, int64_t x,
                                              int64_t y, bool of_layers) {
    for (size_t at = sprites->count; at-- > 0;) {
        const struct shown_sprite *shown = &sprites->items[sprites->order[at]];
        if ((shown->item || !of_layers) && covers(shown, x, y))
            return shown;
    }
    return NULL;
}

static const struct scenery_item *find_baked(const struct nearby_ground *ground, int64_t x,
                                             int64_t y) {
    const struct scenery_item *items = held_list_section(ground->list, SECTION_BAKED);
    for (size_t i = ground->list->list.item_counts[SECTION_BAKED]; i-- > 0;) {
        const struct held_animation *art = &ground->list->animations[items[i].animation];
        struct box box = box_moved(art->box, items[i].x, items[i].y);
        if (art->part && box_contains(box, x, y) &&
            box_contains(scenery_square(items[i].square), x, y) &&
            part_has_ink(art->part, x - box.x0, y - box.y0))
            return &items[i];
    }
    return NULL;
}

static const struct scenery_item *find_art(const struct composer *composer, int64_t x, int64_t y,
                                           isobake_point world) {
    const struct shown_sprite *sorted = find_sprite(&composer->sprites, x, y, true);
    if (sorted)
        return sorted->item;
    x = (int64_t)floor(world.x);
    y = (int64_t)floor(world.y);
    for (size_t i = 0; i < composer->nearby.ground_count; i++) {
        const struct nearby_ground *ground = &composer->nearby.grounds[i];
        if (ground->list && box_contains(ground->box, x, y))
            return find_baked(ground, x - ground->x, y - ground->y);
    }
    return NULL;
}

static void describe_sprite(const struct shown_sprite *shown, isobake_picked *picked) {
    picked->has_sprite = true;
    picked->sprite_number = shown->blit.id.number;
    picked->sprite_tile = shown->tile;
    copy_name(picked->sprite_name, sizeof picked->sprite_name, shown->blit.id.name);
    copy_name(picked->layer, sizeof picked->layer, shown->blit.layer);
}

static void describe_art(const struct held_map *map, const struct scenery_item *item,
                         isobake_picked *picked) {
    picked->has_art = true;
    picked->art_tile = item->tile;
    picked->art_cell = item->cell;
    picked->art_object = item->object_id;
    copy_name(picked->art_layer, sizeof picked->art_layer, held_map_layer_name(map, item->layer));
}

bool frame_pick(struct composer *composer, isobake_point screen, isobake_picked *picked,
                struct fault *fault) {
    const struct scene_view *view = &composer->view;
    struct wants *wants = &composer->wants;
    if (!composer_has_frame(composer))
        return FAIL(fault, ISOBAKE_STALE, "no frame has been composed that could be picked");
    const struct held_map *map = wants->map;
    *picked = (isobake_picked){.revision = map->revision};
    if (!(screen.x >= 0 && screen.x < view->w && screen.y >= 0 && screen.y < view->h))
        return true;
    int64_t x = (int64_t)screen.x, y = (int64_t)screen.y;
    isobake_point world = {world_shown_at((double)(view->left + x), view->zoom),
                           world_shown_at((double)(view->top + y), view->zoom)};
    bool shows_ground = !map->has_palette || (map->layers.count && map->layers.items[0].is_shown);
    wants->missed_terrain = false;
    picked->has_tile = shows_ground && isobake_hit_world(&wants->terrain, world, &picked->tile);
    if (wants->missed_terrain && view->level > MAX_TERRAIN_LEVEL)
        return FAIL(fault, ISOBAKE_STALE, "the client holds no terrain at so small a zoom");

    const struct shown_sprite *sprite = find_sprite(&composer->sprites, x, y, false);
    const struct scenery_item *art = find_art(composer, x, y, world);
    if (sprite)
        describe_sprite(sprite, picked);
    if (art)
        describe_art(map, art, picked);
    else if (map->has_palette && picked->has_tile)
        describe_art(map,
                     &(struct scenery_item){
                         .tile = isobake_terrain_ground(&wants->terrain, picked->tile).tile,
                         .cell = picked->tile},
                     picked);
    return true;
}
