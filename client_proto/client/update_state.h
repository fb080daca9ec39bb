/* What isobake_update() remembers from one call to the next. */
#pragma once

#include "client/reply.h"
#include "scene/composer.h"
#include "wire/writer.h"

enum { KNOWN_MAPS = 8 };

struct known_map {
    struct held_map held;
    uint64_t last_shown; /* 0 for a free one */

    /* As of the last reply. */
    uint64_t choices; /* a hash of the view's members that decide what a reply holds */
    uint64_t own_changes;
    int64_t epoch, sprite_revision;
    bool has_changed; /* since then, says the watch */
};

/* Zero it to start, and leave it where it is. */
struct update_state {
    struct known_map maps[KNOWN_MAPS], *shown;
    uint64_t frames;
    struct composer composer;
    uint64_t own_changes; /* counts the replies to this client's changes, of any map */
    int64_t old_daemon;   /* the epoch of a daemon that has no `scenery`, or 0 */

    struct {
        struct known_map *map;
        uint64_t choices, own_changes;
        isobake_view view; /* its pointers may dangle */
        bool has_moves;
    } asked;
    bool was_pending; /* the last reply left a chunk unbaked */

    isobake_ticket watch; /* 0 unless one is open */
    int64_t watcher;      /* tells its watches from those of others behind the same proxy */

    /* The view's arrays, as this release lays them out. Moves that are malformed are left out. */
    isobake_sprite *actors;
    isobake_move *moves;
    size_t actor_capacity, move_count, move_capacity;
    struct effect_settings effects;
    struct light_source sources[ISOBAKE_MAX_LIGHTS];
    struct tint *tints;
    size_t tint_capacity;
    struct wire_writer moves_now, moves_sent; /* to tell whether they have changed */
    bool missed_sprite;                       /* one of them names a sprite that is not held */
    bool skips_moves;                         /* once, since they made the last request fail */
    struct fault refusal;                     /* of the moves that were sent last */

    struct block_list blocks;
    struct box blocks_box; /* the part of the world for which they were listed */
};
