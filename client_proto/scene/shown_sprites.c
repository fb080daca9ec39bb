#include "scene/shown_sprites.h"

#include "base/array.h"
#include "geometry/art_box.h"
#include "geometry/lighting.h"

#include <stdlib.h>

enum { LOOK_AHEAD = 12 };

void shown_sprites_finish(struct shown_sprites *sprites) {
    free(sprites->items);
    free(sprites->cuboids);
    free(sprites->names);
    depth_merge_finish(&sprites->merge);
    isobake_sorter_destroy(sprites->sorter);
}

bool shown_sprites_begin(struct shown_sprites *sprites, size_t most, size_t name_bytes) {
    sprites->count = sprites->cuboid_count = sprites->name_bytes = 0;
    sprites->lacks_image = false;
    if (!sprites->sorter && isobake_sorter_create(0, &sprites->sorter) != ISOBAKE_OK)
        return false;
    return depth_merge_begin(&sprites->merge, most) &&
           ARRAY_RESERVE(sprites->items, sprites->capacity, most) &&
           ARRAY_RESERVE(sprites->names, sprites->name_capacity, name_bytes) &&
           isobake_sorter_reserve(sprites->sorter, sprites->capacity) == ISOBAKE_OK;
}

/* Null if it is off the screen. The caller fills in the rest, and then counts it. */
static inline __attribute__((always_inline)) struct shown_sprite *
place(struct shown_sprites *sprites, struct box world) {
    struct shown_sprite *shown = &sprites->items[sprites->count];
    if (!scene_view_place(sprites->view, world, &shown->blit.target))
        return NULL;
    shown->world = world;
    shown->is_actor = false;
    return shown;
}

static inline void set_part(struct shown_sprite *shown, struct shown_part part) {
    shown->part = part.part;
    shown->color = part.color;
    shown->blit.picture = part.part->picture;
    shown->blit.faces = NULL;
    shown->blit.source = part.source;
    shown->blit.flip = part.flip;
    shown->texture = texture_box_of(part.part, part.source);
}

void shown_sprites_add_things(struct shown_sprites *sprites, const struct nearby *nearby) {
    const struct box seen = sprites->view->world;
    if (sprites->merged_round != nearby->round)
        depth_merge_sort_things(&sprites->merge, nearby, sprites->sorter);
    sprites->merged_round = nearby->round;
    for (size_t i = 0; i < nearby->thing_count; i++) {
        const struct nearby_thing *thing = &nearby->things[i];
        sprites->merge.numbers[i] = NOT_SHOWN;
        if (i + LOOK_AHEAD < nearby->thing_count) { /* they lie scattered over many lists */
            __builtin_prefetch(thing[LOOK_AHEAD].animation);
            __builtin_prefetch(&thing[LOOK_AHEAD].item->layer);
            __builtin_prefetch(thing[LOOK_AHEAD / 2].animation->part);
        }
        if (thing->reach.x1 <= seen.x0 || thing->reach.x0 >= seen.x1 ||
            thing->reach.y1 <= seen.y0 || thing->reach.y0 >= seen.y1)
            continue;
        const struct cached_part *part = thing->animation->part;
        struct shown_sprite *shown =
            part && part->picture
                ? place(sprites, box_moved(thing->animation->box, thing->x, thing->y))
                : NULL;
        if (!shown)
            continue;
        set_part(shown, (struct shown_part){part, part->area, COLOR_WHITE, false});
        shown->blit.id = (isobake_sprite_id){0, thing->id};
        shown->blit.layer = held_map_layer_name(sprites->wants->map, thing->item->layer);
        shown->item = thing->item;
        shown->tile = thing->item->tile;
        sprites->merge.numbers[i] = (uint32_t)sprites->count++;
    }
}

/* A sprite on ground of height 0. */
struct figure {
    struct box world; /* empty if nothing shows */
    double height;
    struct sheet_frame frame;       /* of an image */
    const struct cached_part *part; /* of a tile */
    struct cuboid cuboid;
};

/* `top` is that of its highest ink in any frame. Like `shown`, it is from the anchor. */
static inline void stand_art(struct figure *figure, const struct sprite_record *record,
                             isobake_grid grid, enum sprite_anchor kind, const struct box *shown,
                             int64_t top) {
    struct corner anchor = sprite_anchor(grid, record->footprint, record->z, kind);
    figure->world = box_moved(*shown, anchor.x, anchor.y);
    figure->height = box_of_art(grid, record->footprint, record->z, anchor.y + top).height;
}

static bool find_figure(struct shown_sprites *sprites, const struct held_sprite *sprite,
                        struct figure *figure) {
    const struct sprite_record *record = &sprite->record;
    isobake_grid grid = sprites->wants->map->grid;
    int64_t time_ms = sprites->view->time_ms;
    bool exists = true;
    figure->world = (struct box){0};
    figure->height = record->height;
    if (record->shown_as == SHOWN_AS_IMAGE) {
        const struct sprite_sheet *sheet = &sprite->sheet->sheet;
        figure->frame = sheet_frame(sheet, &record->style, time_ms);
        stand_art(figure, record, grid, sheet_anchor(sheet), &figure->frame.box,
                  sheet_reach(sheet, &record->style).y0);
    } else if (record->shown_as == SHOWN_AS_BOX) {
        figure->world =
            cuboid_place(grid, record->footprint, record->z, record->height, &figure->cuboid);
    } else {
        const struct held_animation *art =
            wants_tile(sprites->wants, record->value, time_ms, &exists);
        figure->part = art ? art->part : NULL;
        if (!figure->part || !figure->part->picture)
            return exists;
        struct box shown = record->style.flip ? box_mirrored(art->box, grid.tile_w) : art->box;
        stand_art(figure, record, grid, ANCHOR_TILE, &shown, art->reach.y0);
    }
    return exists;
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

static bool show_box(struct shown_sprites *sprites, struct shown_sprite *shown,
                     struct cuboid cuboid, uint32_t color) {
    if (!ARRAY_RESERVE(sprites->cuboids, sprites->cuboid_capacity, sprites->cuboid_count + 1))
        return fail_no_memory(sprites->fault);
    sprites->cuboids[sprites->cuboid_count].cuboid = cuboid;
    shown->cuboid = (uint32_t)sprites->cuboid_count++;
    shown->part = NULL;
    shown->color = color;
    shown->blit = (isobake_sprite_blit){.target = shown->blit.target};
    return true;
}

/* A program that knows of no styles gets those of the daemon's sprites in the pixels. */
static bool show(struct shown_sprites *sprites, const struct held_sprite *sprite, bool is_actor,
                 const struct figure *figure, struct shown_sprite *shown) {
    const struct sprite_record *record = &sprite->record;
    struct picture_cache *cache = sprites->wants->cache;
    uint32_t color = sprite_style_color(&record->style);
    if (record->shown_as == SHOWN_AS_BOX)
        return show_box(sprites, shown, figure->cuboid, color_multiply(record->value, color));
    struct shown_part part = {.color = color == COLOR_WHITE ? color : color_premultiply(color)};
    if (record->shown_as == SHOWN_AS_TILE) {
        part =
            (struct shown_part){figure->part, figure->part->area, part.color, record->style.flip};
    } else {
        part.flip = figure->frame.flip;
        held_sheet_show(sprite->sheet, cache, figure->frame.source, !is_actor && !cache->atlas.side,
                        &part, sprites->fault);
    }
    if (!part.part) {
        sprite->sheet->wanted_in = sprites->wants->frame;
        sprites->lacks_image = true;
        return false;
    }
    set_part(shown, part);
    return true;
}

/* There is room for it. */
static const char *copy_name(struct shown_sprites *sprites, struct text name) {
    char *copy = memcpy(sprites->names + sprites->name_bytes, name.bytes, name.size + 1);
    sprites->name_bytes += name.size + 1;
    return copy;
}

bool shown_sprites_add(struct shown_sprites *sprites, const struct held_sprite *sprite,
                       bool is_actor) {
    const struct sprite_record *record = &sprite->record;
    struct figure figure;
    int32_t ground = sprite->knows_ground ? record->ground : 0;
    if (record->style.hidden || !(sprite_style_color(&record->style) >> 24) ||
        (sprites->fog && !record->style.is_scenery && fog_hides(sprites->fog, record->footprint)))
        return true;
    if (!find_figure(sprites, sprite, &figure))
        return false;
    if (box_is_empty(figure.world) ||
        (!sprite->knows_ground &&
         !shown_sprites_find_ground(sprites, record->footprint, figure.world, &ground)))
        return true;
    struct shown_sprite *shown = place(sprites, box_moved(figure.world, 0, -(int64_t)ground));
    if (!shown || !show(sprites, sprite, is_actor, &figure, shown))
        return true;
    shown->blit.id = (isobake_sprite_id){record->number, NULL};
    if (record->name.size)
        shown->blit.id.name = is_actor ? copy_name(sprites, record->name) : record->name.bytes;
    shown->is_actor = is_actor;
    shown->blit.layer = NULL;
    shown->item = NULL;
    shown->tile = record->shown_as == SHOWN_AS_TILE ? record->value : 0;
    shown->solid.footprint = record->footprint;
    shown->solid.base = (double)record->z + ground;
    shown->solid.height = figure.height;
    depth_merge_add_sprite(&sprites->merge, &shown->solid, (uint32_t)sprites->count++);
    return true;
}

static const isobake_box *solid_of(const void *sprites, uint32_t number) {
    return shown_solid(&((const struct shown_sprites *)sprites)->items[number]);
}

void shown_sprites_sort(struct shown_sprites *sprites) {
    sprites->order = depth_merge_order(&sprites->merge, sprites->sorter, solid_of, sprites);
    if (sprites->order)
        return;
    isobake_sorter_clear(sprites->sorter);
    for (uint32_t i = 0; i < sprites->count; i++)
        isobake_sorter_add_box(sprites->sorter, sprites->wants->map->grid, *solid_of(sprites, i));
    isobake_sorter_sort(sprites->sorter);
    isobake_sorter_order(sprites->sorter, &sprites->order, &sprites->count);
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

void shown_sprites_link(struct shown_sprites *sprites, isobake_frame *frame) {
    const isobake_sprite_blit *next = NULL;
    for (size_t at = sprites->count; at-- > 0;) {
        struct shown_sprite *shown = &sprites->items[sprites->order[at]];
        uint32_t color = shown->part ? shown->color : COLOR_WHITE;
        memcpy(shown->blit.rgba, &color, sizeof color);
        if (!shown->part) {
            struct shown_cuboid *box = &sprites->cuboids[shown->cuboid];
            faces_on_screen(box->cuboid, shown->blit.target, shown->color, box->faces);
            shown->blit.faces = box->faces;
        }
        shown->blit.next = next;
        next = &shown->blit;
    }
    frame->sprites = next;
    frame->sprite_count = sprites->count;
}

void shown_sprites_add_quads(struct shown_sprites *sprites, struct quads *quads) {
    const struct cached_part *white =
        sprites->cuboid_count ? quads_white_pixel(sprites->wants->cache, sprites->fault) : NULL;
    for (size_t at = 0; at < sprites->count; at++) {
        const struct shown_sprite *shown = &sprites->items[sprites->order[at]];
        if (!shown->part) {
            quads_add_faces(quads, shown->blit.faces, ISOBAKE_BOX_FACES, white);
            continue;
        }
        struct texture_box from = shown->texture;
        if (shown->blit.flip)
            from = (struct texture_box){from.u1, from.v0, from.u0, from.v1};
        quads_add_box(quads, sprites->view, shown->blit.picture, from, shown->world, shown->color);
    }
}
