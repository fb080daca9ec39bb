#include "scene/shown_sprites.h"

#include "base/array.h"
#include "geometry/art_box.h"
#include "geometry/lighting.h"

#include <stdlib.h>

enum { LOOK_AHEAD = 8 };

/* Boxes that went through memory from one step to the next would stall the processor. */
#define STEP static inline __attribute__((always_inline))

void shown_sprites_finish(struct shown_sprites *sprites) {
    free(sprites->items);
    free(sprites->cuboids);
    free(sprites->names);
    depth_merge_finish(&sprites->merge);
    isobake_sorter_destroy(sprites->sorter);
}

bool shown_sprites_begin(struct shown_sprites *sprites, size_t most) {
    sprites->count = sprites->item_count = sprites->cuboid_count = sprites->name_bytes = 0;
    sprites->lacks_image = false;
    if (!sprites->sorter && isobake_sorter_create(0, &sprites->sorter) != ISOBAKE_OK)
        return false;
    return depth_merge_begin(&sprites->merge, most) &&
           ARRAY_RESERVE(sprites->items, sprites->capacity, most) &&
           isobake_sorter_reserve(sprites->sorter, sprites->capacity) == ISOBAKE_OK;
}

STEP void set_part(struct shown_sprite *shown, const struct cached_part *part, isobake_area source,
                   bool flip) {
    struct texture_box from = texture_box_of(part, source);
    shown->part = part;
    shown->blit.picture = part->picture;
    shown->blit.faces = NULL;
    shown->blit.source = source;
    shown->blit.flip = flip;
    shown->texture =
        (struct texture_box){flip ? from.u1 : from.u0, from.v0, flip ? from.u0 : from.u1, from.v1};
}

/* To what its animation shows now. Its box is empty if that is nothing. */
static void set_art(struct shown_sprite *shown, const struct nearby_thing *thing) {
    const struct cached_part *part = thing->animation->part;
    shown->world = (struct box){0};
    if (!part || !part->picture)
        return;
    shown->world = box_moved(thing->animation->box, thing->x, thing->y);
    set_part(shown, part, part->area, false);
}

static void prepare_things(struct shown_sprites *sprites, const struct nearby *nearby) {
    for (size_t i = 0; i < nearby->thing_count; i++) {
        const struct nearby_thing *thing = &nearby->things[i];
        sprites->items[i] = (struct shown_sprite){
            {.id.name = thing->id,
             .layer = held_map_layer_name(sprites->wants->map, thing->item->layer)},
            .tile = thing->item->tile,
            .item = thing->item,
            .solid = thing->item->box};
        set_art(&sprites->items[i], thing);
    }
    sprites->thing_count = nearby->thing_count;
    sprites->things_round = nearby->round;
    depth_merge_sort_things(&sprites->merge, nearby, sprites->sorter);
}

void shown_sprites_add_things(struct shown_sprites *sprites, const struct nearby *nearby) {
    const struct scene_view view = *sprites->view;
    if (sprites->things_round != nearby->round)
        prepare_things(sprites, nearby);
    struct shown_sprite *shown = sprites->items;
    const struct nearby_thing *thing = nearby->things;
    bool *is_shown = sprites->merge.is_shown;
    size_t count = 0;
    for (size_t i = 0, end = nearby->thing_count; i < end; i++) {
        is_shown[i] = false;
        if (!box_overlaps(thing[i].reach, view.world))
            continue;
        if (thing[i].is_animated)
            set_art(&shown[i], &thing[i]);
        shown[i].color = COLOR_WHITE;
        count += is_shown[i] = scene_view_place(&view, shown[i].world, &shown[i].blit.target);
    }
    sprites->count = count;
    sprites->item_count = nearby->thing_count;
}

bool shown_sprites_find_ground(struct shown_sprites *sprites, isobake_footprint footprint,
                               struct box world, int32_t *ground) {
    struct wants *wants = sprites->wants;
    const struct held_map *map = wants->map;
    *ground = 0;
    if (!map->lowest && !map->highest)
        return true;
    world.y0 -= max64(map->highest, 0);
    world.y1 -= min64(map->lowest, 0);
    if (!box_meets(world, sprites->view->world))
        return false;
    wants->missed_terrain = false;
    *ground = footprint_elevation(&wants->terrain, footprint);
    *ground = wants->missed_terrain ? sprites->likely_ground : *ground;
    return true;
}

/* Fills in all but the look of a sprite that covers `world` on ground of height 0. Null if it is
 * off the screen. Else the caller may count it. */
STEP struct shown_sprite *stand(struct shown_sprites *sprites, const struct held_sprite *sprite,
                                struct box world, double height) {
    const struct sprite_record *record = &sprite->record;
    const struct held_map *map = sprites->wants->map;
    struct shown_sprite *shown = &sprites->items[sprites->item_count];
    int32_t ground = sprite->knows_ground ? record->ground : 0;
    if (box_is_empty(world) ||
        (!sprite->knows_ground && (map->lowest || map->highest) &&
         !shown_sprites_find_ground(sprites, record->footprint, world, &ground)))
        return NULL;
    world = box_moved(world, 0, -(int64_t)ground);
    if (!scene_view_place(sprites->view, world, &shown->blit.target))
        return NULL;
    shown->world = world;
    shown->blit.layer = NULL;
    shown->item = NULL;
    shown->tile = 0;
    shown->solid.footprint = record->footprint;
    shown->solid.base = (double)record->z + ground;
    shown->solid.height = height;
    return shown;
}

/* `top` is that of its highest ink in any frame. Like `box`, it is from the anchor. */
STEP struct shown_sprite *stand_art(struct shown_sprites *sprites, const struct held_sprite *sprite,
                                    enum sprite_anchor kind, struct box box, int64_t top) {
    const struct sprite_record *record = &sprite->record;
    isobake_grid grid = sprites->wants->map->grid;
    struct corner anchor = sprite_anchor(grid, record->footprint, record->z, kind);
    return stand(sprites, sprite, box_moved(box, anchor.x, anchor.y),
                 box_of_art(grid, record->footprint, record->z, anchor.y + top).height);
}

/* A program that knows of no styles gets those of the daemon's sprites in the pixels. */
static inline bool bakes_style(const struct picture_cache *cache, bool is_actor, uint32_t color,
                               bool flip) {
    return !is_actor && !cache->atlas.side && (color != COLOR_WHITE || flip);
}

/* Each of the next four gives null if nothing shows. `color` is not premultiplied. */

static struct shown_sprite *show_box(struct shown_sprites *sprites,
                                     const struct held_sprite *sprite, uint32_t color) {
    const struct sprite_record *record = &sprite->record;
    struct cuboid cuboid;
    struct box world = cuboid_place(sprites->wants->map->grid, record->footprint, record->z,
                                    record->height, &cuboid);
    struct shown_sprite *shown = stand(sprites, sprite, world, record->height);
    if (!shown)
        return NULL;
    if (!ARRAY_RESERVE(sprites->cuboids, sprites->cuboid_capacity, sprites->cuboid_count + 1)) {
        fail_no_memory(sprites->fault);
        return NULL;
    }
    sprites->cuboids[sprites->cuboid_count].cuboid = cuboid;
    shown->cuboid = (uint32_t)sprites->cuboid_count++;
    shown->part = NULL;
    shown->color = color_multiply(record->value, color);
    shown->blit = (isobake_sprite_blit){.target = shown->blit.target};
    return shown;
}

static struct shown_sprite *show_tile(struct shown_sprites *sprites,
                                      const struct held_sprite *sprite, uint32_t color,
                                      bool *exists) {
    const struct sprite_record *record = &sprite->record;
    const struct held_animation *art =
        wants_tile(sprites->wants, record->value, sprites->view->time_ms, exists);
    if (!art || !art->part || !art->part->picture)
        return NULL;
    struct box box =
        record->style.flip ? box_mirrored(art->box, sprites->wants->map->grid.tile_w) : art->box;
    struct shown_sprite *shown = stand_art(sprites, sprite, ANCHOR_TILE, box, art->reach.y0);
    if (!shown)
        return NULL;
    shown->color = color_premultiply(color);
    shown->tile = record->value;
    set_part(shown, art->part, art->part->area, record->style.flip);
    return shown;
}

static struct shown_sprite *show_image(struct shown_sprites *sprites,
                                       const struct held_sprite *sprite, uint32_t color,
                                       bool is_actor) {
    const struct sprite_style *style = &sprite->record.style;
    const struct sprite_sheet *sheet = &sprite->sheet->sheet;
    struct picture_cache *cache = sprites->wants->cache;
    struct sheet_frame frame = sheet_frame(sheet, style, sprites->view->time_ms);
    struct shown_sprite *shown =
        stand_art(sprites, sprite, sheet_anchor(sheet), frame.box, sheet_reach(sheet, style).y0);
    if (!shown)
        return NULL;
    int32_t number =
        style->source.w ? -1 : sheet_frame_number(sheet, style, sprites->view->time_ms);
    struct shown_part found = {.color = color_premultiply(color), .flip = frame.flip};
    held_sheet_show(sprite->sheet, cache, frame.source, number,
                    bakes_style(cache, is_actor, color, frame.flip), &found, sprites->fault);
    if (!found.part) {
        sprite->sheet->wanted_in = sprites->wants->frame;
        sprites->lacks_image = true;
        return NULL;
    }
    shown->color = found.color;
    set_part(shown, found.part, found.source, found.flip);
    return shown;
}

/* The same, but quickly where it shows a frame that has been cut already. */
STEP struct shown_sprite *show_frame(struct shown_sprites *sprites,
                                     const struct held_sprite *sprite, uint32_t color,
                                     bool is_actor) {
    const struct sprite_style *style = &sprite->record.style;
    const struct sprite_sheet *sheet = &sprite->sheet->sheet;
    const struct picture_cache *cache = sprites->wants->cache;
    int32_t number = sheet_frame_number(sheet, style, sprites->view->time_ms);
    bool flip = sheet_is_flipped(sheet, style);
    const struct cached_part *cut = held_sheet_cut_frame(sprite->sheet, cache, number);
    if (!cut || style->source.w || bakes_style(cache, is_actor, color, flip))
        return show_image(sprites, sprite, color, is_actor);
    struct box box = held_sheet_frame_box(sprite->sheet, number, flip);
    struct shown_sprite *shown =
        stand_art(sprites, sprite, sheet_anchor(sheet), box, sheet_reach(sheet, style).y0);
    if (!shown)
        return NULL;
    shown->color = color == COLOR_WHITE ? color : color_premultiply(color);
    set_part(shown, cut, cut->area, flip);
    return shown;
}

bool shown_sprites_add(struct shown_sprites *sprites, const struct held_sprite *sprite,
                       bool is_actor) {
    const struct sprite_record *record = &sprite->record;
    uint32_t color = sprite_style_color(&record->style);
    bool exists = true;
    if (record->style.hidden || !(color >> 24) ||
        (sprites->fog && !record->style.is_scenery && fog_hides(sprites->fog, record->footprint)))
        return true;
    struct shown_sprite *shown =
        record->shown_as == SHOWN_AS_IMAGE ? show_frame(sprites, sprite, color, is_actor)
        : record->shown_as == SHOWN_AS_BOX ? show_box(sprites, sprite, color)
                                           : show_tile(sprites, sprite, color, &exists);
    if (!shown)
        return exists;
    shown->blit.id =
        (isobake_sprite_id){record->number, record->name.size ? record->name.bytes : NULL};
    sprites->name_bytes += record->name.size ? record->name.size + 1 : 0;
    shown->is_actor = is_actor;
    sprites->count++;
    depth_merge_add_sprite(&sprites->merge, record->footprint, shown->solid.base,
                           (uint32_t)sprites->item_count++);
    return true;
}

bool shown_sprites_copy_names(struct shown_sprites *sprites) {
    if (!ARRAY_RESERVE(sprites->names, sprites->name_capacity, sprites->name_bytes))
        return false;
    char *end = sprites->names;
    for (size_t i = sprites->thing_count; sprites->name_bytes && i < sprites->item_count; i++) {
        const char **name = &sprites->items[i].blit.id.name, *borrowed = *name;
        if (!borrowed)
            continue;
        size_t size = strlen(borrowed) + 1;
        *name = memcpy(end, borrowed, size);
        end += size;
    }
    return true;
}

static const isobake_box *solid_of(const void *sprites, uint32_t number) {
    return &((const struct shown_sprites *)sprites)->items[number].solid;
}

void shown_sprites_sort(struct shown_sprites *sprites) {
    struct depth_merge *merge = &sprites->merge;
    const uint32_t *order;
    size_t count = 0;
    sprites->order = merge->order;
    sprites->was_merged = depth_merge_order(merge, sprites->sorter, solid_of, sprites);
    if (sprites->was_merged)
        return;
    isobake_sorter_clear(sprites->sorter);
    for (uint32_t i = 0; i < sprites->item_count; i++) {
        if (i < sprites->thing_count && !merge->is_shown[i])
            continue;
        merge->spare[count++].id = i;
        isobake_sorter_add_box(sprites->sorter, sprites->wants->map->grid, *solid_of(sprites, i));
    }
    isobake_sorter_sort(sprites->sorter);
    isobake_sorter_order(sprites->sorter, &order, &sprites->count);
    for (size_t at = 0; at < sprites->count; at++)
        merge->order[at] = merge->spare[order[at]].id;
}

void faces_on_screen(struct cuboid cuboid, isobake_area at, uint32_t color,
                     isobake_face out[ISOBAKE_BOX_FACES]) {
    struct face faces[CUBOID_FACES];
    cuboid_faces(cuboid, (struct box){at.x, at.y, (int64_t)at.x + at.w, (int64_t)at.y + at.h},
                 color, faces);
    for (int i = 0; i < CUBOID_FACES; i++) {
        memcpy(out[i].rgba, &faces[i].color, sizeof faces[i].color);
        for (int j = 0; j < FACE_CORNERS; j++)
            out[i].points[j] =
                (isobake_point){(double)faces[i].corners[j].x, (double)faces[i].corners[j].y};
    }
}

static void link_box(struct shown_sprites *sprites, struct shown_sprite *shown,
                     struct quads *quads) {
    struct shown_cuboid *box = &sprites->cuboids[shown->cuboid];
    memset(shown->blit.rgba, 255, sizeof shown->blit.rgba);
    faces_on_screen(box->cuboid, shown->blit.target, shown->color, box->faces);
    shown->blit.faces = box->faces;
    if (quads)
        quads_add_faces(quads, box->faces, ISOBAKE_BOX_FACES,
                        quads_white_pixel(sprites->wants->cache, sprites->fault));
}

void shown_sprites_link(struct shown_sprites *sprites, struct quads *quads, isobake_frame *frame) {
    const struct scene_view view = *sprites->view;
    const isobake_sprite_blit **link = &frame->sprites;
    const uint32_t *order = sprites->order;
    struct shown_sprite *items = sprites->items;
    for (size_t at = 0, count = sprites->count; at < count; at++) {
        struct shown_sprite *shown = &items[order[at]];
        if (at + LOOK_AHEAD < count) { /* in this order they lie scattered */
            __builtin_prefetch(&items[order[at + LOOK_AHEAD]].blit.next);
            __builtin_prefetch(&items[order[at + LOOK_AHEAD]].blit.rgba);
            __builtin_prefetch(&items[order[at + LOOK_AHEAD]].world.y1);
        }
        *link = &shown->blit;
        link = &shown->blit.next;
        if (!shown->blit.picture) {
            link_box(sprites, shown, quads);
            continue;
        }
        memcpy(shown->blit.rgba, &shown->color, sizeof shown->color);
        if (quads)
            quads_add_box(quads, &view, shown->blit.picture, shown->texture, shown->world,
                          shown->color);
    }
    *link = NULL;
    frame->sprite_count = sprites->count;
}
