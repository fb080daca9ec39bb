#include "engine/sprites/sprite.h"

#include "base/hash.h"
#include "geometry/sheet_frame.h"

#include <stdlib.h>

struct shared_string *shared_string_allocate(size_t size) {
    struct shared_string *string = calloc(1, sizeof *string + size);
    if (string) {
        atomic_init(&string->references, 1);
        string->size = (uint32_t)size;
    }
    return string;
}

struct shared_string *shared_string_create(struct text text) {
    struct shared_string *string = shared_string_allocate(text.size);
    if (string)
        memcpy(string->bytes, text.bytes, text.size);
    return string;
}

struct shared_string *shared_string_ref(struct shared_string *string) {
    if (string)
        atomic_fetch_add(&string->references, 1);
    return string;
}

void shared_string_unref(struct shared_string *string) {
    if (string && atomic_fetch_sub(&string->references, 1) == 1)
        free(string);
}

struct sprite_image *sprite_image_create(struct text name, const struct image *pixels,
                                         struct sprite_sheet *sheet, bool is_shared) {
    struct sprite_image *image = calloc(1, sizeof *image);
    if (!image)
        return NULL;
    isobake_tile at = sheet->has_anchor ? sheet->anchor : (isobake_tile){pixels->w / 2, pixels->h};
    atomic_init(&image->references, 1);
    image->name = shared_string_create(name);
    image->art = art_create(pixels, -at.x, -at.y);
    image->sheet = *sheet;
    *sheet = (struct sprite_sheet){0};
    image->is_shared = is_shared;
    if (image->name && image->art && sheet_trim(&image->sheet, pixels->pixels, pixels->stride)) {
        image->hash = hash_with(image->art->hash, sheet_hash(&image->sheet));
        return image;
    }
    sprite_image_unref(image);
    return NULL;
}

size_t sprite_image_bytes(const struct sprite_image *image) {
    const struct sprite_sheet *sheet = &image->sheet;
    return sizeof *image + sizeof *image->name + image->name->size + image->art->bytes +
           sheet->animation_count * sizeof *sheet->animations +
           (size_t)sheet->frame_count * sizeof *sheet->frame_ink;
}

struct sprite_image *sprite_image_ref(struct sprite_image *image) {
    atomic_fetch_add(&image->references, 1);
    return image;
}

void sprite_image_unref(struct sprite_image *image) {
    if (!image || atomic_fetch_sub(&image->references, 1) != 1)
        return;
    shared_string_unref(image->name);
    art_unref(image->art);
    sheet_finish(&image->sheet);
    free(image);
}

/* A tile is mirrored about the middle of its footprint. */
static struct box tile_box(const struct sprite *sprite, const struct map_def *def, struct box box) {
    return sprite->style.flip ? box_mirrored(box, def->grid.tile_w) : box;
}

static struct corner anchor_of(const struct sprite *sprite, const struct map_def *def) {
    return sprite_anchor(def->grid, sprite_footprint(sprite), sprite->z,
                         sprite->image ? sheet_anchor(&sprite->image->sheet) : ANCHOR_TILE);
}

static const struct tile_animation *animation_of(const struct sprite *sprite,
                                                 const struct map_def *def) {
    return tileset_find(&def->tileset, sprite->cell)
               ? tileset_animation(&def->tileset, sprite->cell)
               : NULL;
}

struct box sprite_reach(const struct sprite *sprite, const struct map_def *def) {
    if (sprite->kind == SPRITE_BOX)
        return cuboid_place(def->grid, sprite_footprint(sprite), sprite->z, sprite->height,
                            &(struct cuboid){0});
    struct corner anchor = anchor_of(sprite, def);
    struct box box = {0};
    if (sprite->image)
        box = sheet_reach(&sprite->image->sheet, &sprite->style);
    else if (animation_of(sprite, def))
        box = tile_box(sprite, def, animation_of(sprite, def)->extent.box);
    return box_moved(box, anchor.x, anchor.y);
}

static struct box show_image(const struct sprite *sprite, int64_t time_ms,
                             struct screen_sprite *shown) {
    const struct sprite_sheet *sheet = &sprite->image->sheet;
    struct sheet_frame frame = sheet_frame(sheet, &sprite->style, time_ms);
    shown->art = sprite->image->art;
    shown->flip = frame.flip;
    if (frame.source.w != sheet->ink.w || frame.source.h != sheet->ink.h) {
        shown->source = frame.source;
        shown->source.x -= sheet->ink.x;
        shown->source.y -= sheet->ink.y;
    }
    return frame.box;
}

static struct box show_tile(const struct sprite *sprite, const struct map_def *def, int64_t time_ms,
                            struct screen_sprite *shown) {
    const struct tile_animation *animation = animation_of(sprite, def);
    if (!animation)
        return (struct box){0};
    shown->art = tile_animation_art(animation, time_ms);
    shown->flip = sprite->style.flip;
    return tile_box(sprite, def, art_box(shown->art));
}

struct box sprite_show(const struct sprite *sprite, const struct map_def *def, int64_t time_ms,
                       struct screen_sprite *shown) {
    uint32_t color = sprite_style_color(&sprite->style);
    struct box box = {0};
    *shown = (struct screen_sprite){.color = PIXEL_WHITE};
    if (sprite->style.hidden || !(color >> 24))
        return box;
    if (sprite->kind == SPRITE_BOX) {
        shown->color = sprite->color;
        box = cuboid_place(def->grid, sprite_footprint(sprite), sprite->z, sprite->height,
                           &shown->cuboid);
    } else {
        struct corner anchor = anchor_of(sprite, def);
        box = sprite->image ? show_image(sprite, time_ms, shown)
                            : show_tile(sprite, def, time_ms, shown);
        box = box_moved(box, anchor.x, anchor.y);
    }
    screen_sprite_multiply(shown, color);
    return box;
}
