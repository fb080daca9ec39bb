/* The client's copy of the daemon's sprites around a view. A view's moves are applied to it, and
 * its actors are read into the same struct. */
#pragma once

#include "scene/held_sheet.h"
#include "scene/sprite_record.h"

#include <isobake/sprites.h>

struct held_sprite {
    struct sprite_record record; /* its name is terminated, and its `image` is not used */
    struct held_sheet *sheet;    /* null unless it shows an image */
    bool knows_ground;           /* `record.ground` is valid; false after a local move */
};

/* Zero it to start. */
struct held_sprites {
    struct held_sprite *items;
    size_t count;
    char *names;
    uint32_t *slots; /* a hash table of indices plus one, by id */
    size_t slot_mask;
};

/* Fills a zeroed struct, which points into `sheets` from then on. Finish it even if this fails. */
bool held_sprites_read(struct held_sprites *sprites, struct text records,
                       const struct held_sheets *sheets, struct fault *fault);
void held_sprites_finish(struct held_sprites *sprites);

/* Whether a move is well formed enough to send to the daemon. */
bool move_check(const isobake_move *move, struct fault *fault);

/* Applies a move that passed move_check(). False if it names a sprite or an image that is not
 * held. */
bool held_sprites_move(struct held_sprites *sprites, const struct held_sheets *sheets,
                       const isobake_move *move);

/* Remembers the sheet and the animation that the last actor named, since most actors name the same.
 * Zero all but `sheets` for each view. */
struct actor_reader {
    const struct held_sheets *sheets;
    const char *image, *animation;
    struct held_sheet *sheet;
    uint32_t animation_key;
};

/* The sprite borrows the actor's name. On an unknown image it fails with ISOBAKE_STALE. */
bool actor_read(struct actor_reader *reader, const isobake_sprite *actor,
                struct held_sprite *sprite, struct fault *fault);

/* Puts `kind`, such as "actor", and the id before the fault's message. */
void blame_sprite(struct fault *fault, const char *kind, isobake_sprite_id id);
