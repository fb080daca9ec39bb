/* Turns a caller's changes to sprites into whole sprites, ready to be put. Nothing here changes a
 * set until sprite_batch_apply(), which cannot fail. Any thread. */
#pragma once

#include "engine/sprites/sprite_set.h"

enum sprite_field {
    SPRITE_X,
    SPRITE_Y,
    SPRITE_W,
    SPRITE_D,
    SPRITE_HEIGHT,
    SPRITE_Z,
    SPRITE_FIELDS
};

extern const char *const sprite_field_names[SPRITE_FIELDS];

enum style_field {
    STYLE_OPACITY = 1 << 0,
    STYLE_TINT = 1 << 1,
    STYLE_FLIP = 1 << 2,
    STYLE_HIDDEN = 1 << 3,
    STYLE_SOURCE = 1 << 4,
    STYLE_FACING = 1 << 5,
    STYLE_ANIMATION = 1 << 6,
    STYLE_START = 1 << 7,
    STYLE_SCENERY = 1 << 8,
};

/* A new sprite, or the fields to change in a known one. Its strings are borrowed. */
struct sprite_update {
    struct sprite_id id;
    double values[SPRITE_FIELDS]; /* finite */
    unsigned given;               /* a bit for each of `values` that is set */
    enum sprite_kind kind;        /* SPRITE_NONE keeps a known sprite's appearance */
    union {
        uint32_t color;
        uint32_t cell;
        struct text image;
    };
    unsigned styled;           /* the members of `style` that are set, as enum style_field */
    struct sprite_style style; /* without the animation's key */
    struct text animation;
};

/* Counts the bad updates that were skipped, and keeps the first one's fault. */
struct left_out {
    size_t count;
    struct fault first;
};

struct sprite_updates {
    struct sprite_update *items;
    size_t count;
    bool are_moves; /* each names a known sprite, and keeps the fields that it does not give */
    struct left_out *left_out; /* null if one wrong update fails them all */
};

/* Notes an update's fault if the others may go ahead without it, and says whether they may. */
bool sprite_updates_leave_out(const struct sprite_updates *updates, const struct fault *fault);

/* To start, give `sprites` room for all of the updates, and zero the rest. */
struct sprite_batch {
    struct sprite *sprites;
    size_t count;
    size_t added;       /* those whose ids the set lacks */
    size_t added_bytes; /* for their names */
};

/* Fills an empty batch, or fails for the first update that is wrong. `limit` is on the number of
 * sprites in the set. */
bool sprite_batch_fill(struct sprite_batch *batch, const struct sprite_updates *updates,
                       const struct sprite_set *set, struct map_def *def, size_t limit,
                       struct fault *fault);

/* False if the set has each of the batch's sprites just as it is. */
bool sprite_batch_changes(const struct sprite_batch *batch, const struct sprite_set *set);

/* The set must have room for those that are added. */
void sprite_batch_apply(const struct sprite_batch *batch, struct sprite_set *set,
                        const struct map_def *def);
void sprite_batch_clear(struct sprite_batch *batch);

/* The first use of a tile paints its art, which is too much work for the frame thread. These leave
 * an unknown tile for sprite_batch_fill() to report. */
bool sprite_updates_need_art(const struct sprite_updates *updates, const struct map_def *def);
bool sprite_updates_prepare_art(const struct sprite_updates *updates, struct map_def *def,
                                struct fault *fault);

/* Checks the name of a sprite or an image. `field` is what the message calls it. */
bool sprite_name_check(struct text name, const char *field, struct fault *fault);

/* Puts the sprite's id before the fault's message, and gives false. */
bool sprite_blame(struct sprite_id id, struct fault *fault);
