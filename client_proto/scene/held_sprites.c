#include "scene/held_sprites.h"

#include "base/hash.h"

#include <inttypes.h>
#include <stdlib.h>

static uint32_t *slot_of(const struct held_sprites *sprites, int64_t number, struct text name) {
    for (size_t at = name.size ? animation_key(name) : (size_t)hash_mix((uint64_t)number);; at++) {
        uint32_t *slot = &sprites->slots[at & sprites->slot_mask];
        if (!*slot)
            return slot;
        const struct sprite_record *record = &sprites->items[*slot - 1].record;
        if (record->name.size == name.size &&
            (name.size ? !memcmp(record->name.bytes, name.bytes, name.size)
                       : record->number == number))
            return slot;
    }
}

bool held_sprites_read(struct held_sprites *sprites, struct text records,
                       const struct held_sheets *sheets, struct fault *fault) {
    size_t most = records.size / SPRITE_RECORD_BYTES + 1, slots = 4;
    if (!records.size)
        return true;
    while (slots < 2 * most)
        slots *= 2;
    *sprites = (struct held_sprites){.items = calloc(most, sizeof *sprites->items),
                                     .names = malloc(records.size),
                                     .slots = calloc(slots, sizeof *sprites->slots),
                                     .slot_mask = slots - 1};
    if (!sprites->items || !sprites->names || !sprites->slots)
        return fail_no_memory(fault);
    for (char *name = sprites->names; records.size;) {
        struct held_sprite *sprite = &sprites->items[sprites->count];
        struct sprite_record *record = &sprite->record;
        if (!sprite_record_read(record, &records, fault))
            return false;
        sprite->knows_ground = true;
        sprite->sheet = held_sheets_find(sheets, record->image);
        if (record->shown_as == SHOWN_AS_IMAGE && !sprite->sheet)
            return FAIL(fault, ISOBAKE_BAD_REQUEST, "a sprite shows an image that is not listed");
        record->image = (struct text){0};
        record->name.bytes = memcpy(name, record->name.bytes, record->name.size);
        name += record->name.size;
        *name++ = '\0';
        *slot_of(sprites, record->number, record->name) = (uint32_t)++sprites->count;
    }
    return true;
}

void held_sprites_finish(struct held_sprites *sprites) {
    free(sprites->items);
    free(sprites->names);
    free(sprites->slots);
    *sprites = (struct held_sprites){0};
}

void blame_sprite(struct fault *fault, const char *kind, isobake_sprite_id id) {
    if (id.name)
        fault_prefix(fault, "%s '%.*s'", kind, MAX_NAME_BYTES, id.name);
    else
        fault_prefix(fault, "%s %" PRId64, kind, id.number);
}

/* Each of these keeps what the style has where the caller gives nothing. */

static inline bool read_colors(double opacity, const char *tint, struct sprite_style *style,
                               struct fault *fault) {
    return (opacity == 0 || opacity_read(opacity == ISOBAKE_ZERO ? 0 : opacity, "opacity",
                                         &style->opacity, fault)) &&
           (!tint || color_read(tint, "tint", &style->tint, fault));
}

static inline bool read_source(isobake_area source, struct sprite_style *style,
                               struct fault *fault) {
    if (!source.w && !source.h)
        return true;
    source = source.w == ISOBAKE_ZERO ? (isobake_area){0} : source;
    return image_part_read(source.x, source.y, source.w, source.h, &style->source, fault);
}

static inline bool read_facing(isobake_facing facing, struct sprite_style *style,
                               struct fault *fault) {
    if ((unsigned)facing >= ISOBAKE_FACINGS)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "facing %d is no facing", (int)facing);
    style->facing = (uint8_t)facing;
    return true;
}

static bool read_move_style(const isobake_move *move, struct sprite_style *style,
                            struct fault *fault) {
    style->flip = move->flip ? move->flip != ISOBAKE_ZERO : style->flip;
    style->hidden = move->hidden ? move->hidden != ISOBAKE_ZERO : style->hidden;
    style->animation = move->animation ? animation_key(text_of(move->animation)) : style->animation;
    return read_colors(move->opacity, move->tint, style, fault) &&
           read_source(move->source, style, fault) &&
           (!move->has_facing || read_facing(move->facing, style, fault)) &&
           (!move->animation || start_time_read(move->start_ms, &style->start_ms, fault));
}

static bool check_name(const char *name, const char *field, struct fault *fault) {
    size_t size = name ? strlen(name) : 1;
    return (size >= 1 && size <= MAX_NAME_BYTES) ||
           FAIL(fault, ISOBAKE_BAD_REQUEST, "%s must be 1 to %d bytes", field, MAX_NAME_BYTES);
}

bool move_check(const isobake_move *move, struct fault *fault) {
    struct sprite_style style = PLAIN_STYLE;
    if (move->image && move->tile)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "it may have an image or a tile, but not both");
    return check_name(move->id.name, "id", fault) && check_name(move->image, "image", fault) &&
           sprite_measures_check((isobake_footprint){move->x, move->y, 0, 0}, move->z, 0, fault) &&
           read_move_style(move, &style, fault);
}

bool held_sprites_move(struct held_sprites *sprites, const struct held_sheets *sheets,
                       const isobake_move *move) {
    struct text name = text_of(move->id.name ? move->id.name : "");
    uint32_t slot = sprites->count ? *slot_of(sprites, move->id.number, name) : 0;
    struct held_sheet *sheet = move->image ? held_sheets_find(sheets, text_of(move->image)) : NULL;
    if (!slot || (move->image && !sheet))
        return false;
    struct held_sprite *sprite = &sprites->items[slot - 1];
    struct sprite_record *record = &sprite->record;
    struct fault checked;
    sprite->knows_ground &= record->footprint.x == move->x && record->footprint.y == move->y;
    record->footprint.x = move->x;
    record->footprint.y = move->y;
    record->z = (int32_t)nearest_pixel(move->z);
    if (sheet || move->tile) {
        sprite->sheet = sheet;
        record->shown_as = sheet ? SHOWN_AS_IMAGE : SHOWN_AS_TILE;
        record->value = move->tile;
    }
    return read_move_style(move, &record->style, &checked);
}

static bool read_actor_image(struct actor_reader *reader, const isobake_sprite *actor,
                             struct held_sprite *sprite, struct fault *fault) {
    struct sprite_style *style = &sprite->record.style;
    if (actor->image != reader->image)
        *reader =
            (struct actor_reader){reader->sheets, actor->image,
                                  .sheet = held_sheets_find(reader->sheets, text_of(actor->image))};
    sprite->sheet = reader->sheet;
    if (!sprite->sheet)
        return FAIL(fault, ISOBAKE_STALE, "the map has no image '%.*s'", MAX_NAME_BYTES,
                    actor->image);
    const struct sprite_sheet *sheet = &sprite->sheet->sheet;
    if (actor->animation && actor->animation != reader->animation) {
        if (!sheet_check_animation(sheet, text_of(actor->animation), fault))
            return false;
        reader->animation = actor->animation;
        reader->animation_key = animation_key(text_of(actor->animation));
    }
    style->animation = actor->animation ? reader->animation_key : 0;
    return !style->source.w || sheet_check_source(sheet, style->source, fault);
}

bool actor_read(struct actor_reader *reader, const isobake_sprite *actor,
                struct held_sprite *sprite, struct fault *fault) {
    struct sprite_record *record = &sprite->record;
    struct sprite_style *style = &record->style;
    isobake_footprint footprint = {actor->x, actor->y, actor->w != 0 ? actor->w : 1,
                                   actor->d != 0 ? actor->d : 1};
    if ((actor->color != NULL) + (actor->image != NULL) + (actor->tile != 0) != 1)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "it needs exactly one of color, image and tile");
    if (!sprite_measures_check(footprint, actor->z, actor->height, fault))
        return false;
    sprite->sheet = NULL;
    sprite->knows_ground = false;
    record->number = actor->id.name ? 0 : actor->id.number;
    record->name = actor->id.name ? text_of(actor->id.name) : (struct text){0};
    record->footprint = footprint;
    record->z = actor->z != 0 ? (int32_t)nearest_pixel(actor->z) : 0;
    record->height = actor->color ? (int32_t)nearest_pixel(actor->height) : 0;
    record->shown_as = actor->image ? SHOWN_AS_IMAGE : actor->tile ? SHOWN_AS_TILE : SHOWN_AS_BOX;
    record->value = actor->tile;
    *style = PLAIN_STYLE;
    style->flip = actor->flip;
    style->hidden = actor->hidden;
    style->is_scenery = actor->scenery;
    if (!read_colors(actor->opacity, actor->tint, style, fault) ||
        !read_source(actor->source, style, fault) || !read_facing(actor->facing, style, fault) ||
        (actor->start_ms != 0 && !start_time_read(actor->start_ms, &style->start_ms, fault)))
        return false;
    if (actor->image)
        return read_actor_image(reader, actor, sprite, fault);
    if ((actor->animation && *actor->animation) || style->source.w)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "only an image has an animation or a source");
    return color_read(actor->color, "color", &record->value, fault);
}
