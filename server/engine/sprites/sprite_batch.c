#include "engine/sprites/sprite_batch.h"

#include "base/limits.h"
#include "geometry/grid.h"

#include <inttypes.h>
#include <math.h>

const char *const sprite_field_names[SPRITE_FIELDS] = {"x", "y", "w", "d", "height", "z"};

static const struct {
    double low, high;
} ranges[SPRITE_FIELDS] = {
    [SPRITE_X] = {-GRID_LIMIT, GRID_LIMIT},   [SPRITE_Y] = {-GRID_LIMIT, GRID_LIMIT},
    [SPRITE_W] = {0, SPRITE_MAX_SIDE},        [SPRITE_D] = {0, SPRITE_MAX_SIDE},
    [SPRITE_HEIGHT] = {0, SPRITE_MAX_HEIGHT}, [SPRITE_Z] = {-SPRITE_MAX_HEIGHT, SPRITE_MAX_HEIGHT},
};

bool sprite_name_check(struct text name, const char *field, struct fault *fault) {
    return (name.size >= 1 && name.size <= MAX_NAME_BYTES &&
            text_valid_prefix(name) == name.size) ||
           FAIL(fault, ISOBAKE_BAD_REQUEST, "%s must be 1 to %d bytes of UTF-8", field,
                MAX_NAME_BYTES);
}

bool sprite_blame(struct sprite_id id, struct fault *fault) {
    if (id.name.size)
        fault_prefix(fault, "sprite '%.*s'", (int)id.name.size, id.name.bytes);
    else
        fault_prefix(fault, "sprite %" PRId64, id.number);
    return false;
}

static bool set_values(struct sprite *sprite, const struct sprite_update *update,
                       struct fault *fault) {
    double values[SPRITE_FIELDS] = {sprite->x, sprite->y,      sprite->w,
                                    sprite->d, sprite->height, sprite->z};
    for (int field = 0; field < SPRITE_FIELDS && update->given >> field; field++) {
        if (!(update->given >> field & 1))
            continue;
        double value = values[field] = update->values[field];
        if (!(value >= ranges[field].low && value <= ranges[field].high))
            return FAIL(fault, ISOBAKE_BAD_REQUEST, "%s is %g, but must be from %.0f to %.0f",
                        sprite_field_names[field], value, ranges[field].low, ranges[field].high);
    }
    sprite->x = values[SPRITE_X];
    sprite->y = values[SPRITE_Y];
    sprite->w = values[SPRITE_W];
    sprite->d = values[SPRITE_D];
    sprite->height = (int32_t)floor(values[SPRITE_HEIGHT] + 0.5);
    sprite->z = (int32_t)floor(values[SPRITE_Z] + 0.5);
    return true;
}

static bool set_appearance(struct sprite *sprite, const struct sprite_update *update,
                           const struct sprite_set *set, struct map_def *def, struct fault *fault) {
    if (update->kind == SPRITE_NONE)
        return sprite->kind != SPRITE_NONE ||
               FAIL(fault, ISOBAKE_BAD_REQUEST, "it needs exactly one of color, image and tile");
    sprite->kind = update->kind;
    sprite->image = NULL;
    switch (update->kind) {
    case SPRITE_IMAGE:
        sprite->image = sprite_set_image(set, update->image);
        return sprite->image || FAIL(fault, ISOBAKE_BAD_REQUEST, "the map has no image '%.*s'",
                                     TEXT_ARG(update->image));
    case SPRITE_TILE:
        sprite->cell = update->cell;
        return tileset_prepare(&def->tileset, sprite->cell, fault) != NULL;
    default:
        sprite->color = update->color;
        return true;
    }
}

static bool set_style(struct sprite *sprite, const struct sprite_update *update,
                      struct fault *fault) {
    struct sprite_style *style = &sprite->style;
    const struct sprite_style *given = &update->style;
    unsigned styled = update->styled;
    if (!styled)
        return true;
    style->opacity = styled & STYLE_OPACITY ? given->opacity : style->opacity;
    style->tint = styled & STYLE_TINT ? given->tint : style->tint;
    style->flip = styled & STYLE_FLIP ? given->flip : style->flip;
    style->hidden = styled & STYLE_HIDDEN ? given->hidden : style->hidden;
    style->is_scenery = styled & STYLE_SCENERY ? given->is_scenery : style->is_scenery;
    style->source = styled & STYLE_SOURCE ? given->source : style->source;
    style->facing = styled & STYLE_FACING ? given->facing : style->facing;
    style->start_ms = styled & STYLE_START ? given->start_ms : style->start_ms;
    style->animation =
        styled & STYLE_ANIMATION ? animation_key(update->animation) : style->animation;

    struct text animation = styled & STYLE_ANIMATION ? update->animation : (struct text){0};
    struct image_part source = styled & STYLE_SOURCE ? given->source : (struct image_part){0};
    if (!sprite->image)
        return (!animation.size && !source.w) ||
               FAIL(fault, ISOBAKE_BAD_REQUEST, "only an image has an animation or a source");
    return sheet_check_animation(&sprite->image->sheet, animation, fault) &&
           sheet_check_source(&sprite->image->sheet, source, fault);
}

static bool add_name(struct sprite_batch *batch, struct sprite *sprite, struct sprite_id id,
                     const struct sprite *known, struct fault *fault) {
    if (!id.name.size)
        return true;
    sprite->name = known ? shared_string_ref(known->name) : shared_string_create(id.name);
    batch->added_bytes += known ? 0 : sizeof(struct shared_string) + id.name.size;
    return sprite->name || fail_no_memory(fault);
}

static bool add_sprite(struct sprite_batch *batch, const struct sprite_update *update, bool is_move,
                       const struct sprite_set *set, struct map_def *def, size_t limit,
                       struct fault *fault) {
    const struct sprite *known = sprite_set_find(set, update->id);
    if (is_move && !known)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "the map has no such sprite");

    struct sprite *sprite = &batch->sprites[batch->count];
    *sprite =
        is_move
            ? *known
            : (struct sprite){.number = update->id.number, .w = 1, .d = 1, .style = PLAIN_STYLE};
    if (!set_values(sprite, update, fault) || !set_appearance(sprite, update, set, def, fault) ||
        !set_style(sprite, update, fault))
        return false;
    if (!known && sprite_set_count(set) + ++batch->added > limit)
        return FAIL(fault, ISOBAKE_TOO_LARGE, "the map would pass its limit of %zu sprites", limit);
    if (!add_name(batch, sprite, update->id, known, fault))
        return false;
    batch->count++;
    return true;
}

bool sprite_updates_leave_out(const struct sprite_updates *updates, const struct fault *fault) {
    if (!updates->left_out || fault->status == ISOBAKE_NO_MEMORY)
        return false;
    if (!updates->left_out->count++)
        updates->left_out->first = *fault;
    return true;
}

bool sprite_batch_fill(struct sprite_batch *batch, const struct sprite_updates *updates,
                       const struct sprite_set *set, struct map_def *def, size_t limit,
                       struct fault *fault) {
    for (size_t i = 0; i < updates->count; i++)
        if (!add_sprite(batch, &updates->items[i], updates->are_moves, set, def, limit, fault) &&
            !sprite_blame(updates->items[i].id, fault) && !sprite_updates_leave_out(updates, fault))
            return false;
    return true;
}

static bool styles_are_alike(const struct sprite_style *a, const struct sprite_style *b) {
    return a->start_ms == b->start_ms && !memcmp(&a->source, &b->source, sizeof a->source) &&
           a->animation == b->animation && a->tint == b->tint && a->opacity == b->opacity &&
           a->facing == b->facing && a->flip == b->flip && a->hidden == b->hidden &&
           a->is_scenery == b->is_scenery;
}

static bool sprites_are_alike(const struct sprite *a, const struct sprite *b) {
    return a->x == b->x && a->y == b->y && a->w == b->w && a->d == b->d && a->z == b->z &&
           a->height == b->height && a->kind == b->kind && a->color == b->color &&
           a->image == b->image && styles_are_alike(&a->style, &b->style);
}

bool sprite_batch_changes(const struct sprite_batch *batch, const struct sprite_set *set) {
    for (size_t i = 0; i < batch->count; i++) {
        const struct sprite *held = sprite_set_find(set, sprite_id(&batch->sprites[i]));
        if (!held || !sprites_are_alike(&batch->sprites[i], held))
            return true;
    }
    return false;
}

void sprite_batch_apply(const struct sprite_batch *batch, struct sprite_set *set,
                        const struct map_def *def) {
    for (size_t i = 0; i < batch->count; i++)
        sprite_set_put(set, &batch->sprites[i], def);
}

void sprite_batch_clear(struct sprite_batch *batch) {
    for (size_t i = 0; i < batch->count; i++)
        shared_string_unref(batch->sprites[i].name);
    *batch = (struct sprite_batch){.sprites = batch->sprites};
}

static bool needs_art(const struct sprite_update *update, const struct tileset *tileset) {
    return update->kind == SPRITE_TILE && tileset_find(tileset, update->cell) &&
           !tileset_animation(tileset, update->cell);
}

bool sprite_updates_need_art(const struct sprite_updates *updates, const struct map_def *def) {
    for (size_t i = 0; i < updates->count; i++)
        if (needs_art(&updates->items[i], &def->tileset))
            return true;
    return false;
}

bool sprite_updates_prepare_art(const struct sprite_updates *updates, struct map_def *def,
                                struct fault *fault) {
    for (size_t i = 0; i < updates->count; i++)
        if (needs_art(&updates->items[i], &def->tileset) &&
            !tileset_prepare(&def->tileset, updates->items[i].cell, fault))
            return false;
    return true;
}
