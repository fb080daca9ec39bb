/* The sprites around a view that the daemon holds, and a view's actors and moves in their terms. */
#pragma once

#include "scene/held_sheet.h"
#include "scene/sprite_record.h"

#include <isobake/sprites.h>

struct held_sprite {
    struct sprite_record record; /* its name is terminated, and its `image` is not used */
    struct held_sheet *sheet;    /* of an image */
    bool knows_ground;           /* false once it was moved here */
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

/* Whether the daemon could read the move at all. */
bool move_check(const isobake_move *move, struct fault *fault);

/* Makes a move that passed that check. False if it names a sprite or an image that is not held. */
bool held_sprites_move(struct held_sprites *sprites, const struct held_sheets *sheets,
                       const isobake_move *move);

/* Actors mostly share their strings, so what the last one's stood for is kept. Zero all but
 * `sheets` for each view. */
struct actor_reader {
    const struct held_sheets *sheets;
    const char *image, *animation;
    struct held_sheet *sheet;
    uint32_t animation_key;
};

/* The sprite borrows the actor's name. On an unknown image it fails with ISOBAKE_STALE. */
bool actor_read(struct actor_reader *reader, const isobake_sprite *actor,
                struct held_sprite *sprite, struct fault *fault);

/* Puts the kind of thing and its id before the fault's message. */
void blame_sprite(struct fault *fault, const char *kind, isobake_sprite_id id);
