/* What isobake_update() remembers from one call to the next. */
#pragma once

#include "client/reply.h"
#include "scene/composer.h"
#include "wire/writer.h"

enum { KNOWN_MAPS = 8 };

struct known_map {
    struct held_map held;
    uint64_t last_shown; /* the value of `frames` when it was last shown; 0 for a free slot */

    /* As of the last reply. */
    uint64_t choices; /* a hash of the view's members that decide what a reply holds */
    uint64_t own_changes;
    int64_t epoch, sprite_revision;
    bool has_changed; /* the map may have changed since that reply, so ask again */
};

/* Zero it to start, and leave it where it is. */
struct update_state {
    struct known_map maps[KNOWN_MAPS], *shown;
    uint64_t frames;
    struct composer composer;
    uint64_t own_changes; /* counts the replies to this client's changes, of any map */
    int64_t old_daemon;   /* the epoch of a daemon that has no `scenery`, or 0 */

    /* The last `scenery` request that was sent. */
    struct {
        struct known_map *map;
        uint64_t choices, own_changes;
        isobake_view view; /* do not follow its pointers, which may dangle */
        bool has_moves;
    } asked;
    bool was_pending; /* the last reply left a chunk unbaked */

    isobake_ticket watch; /* 0 unless one is open */
    int64_t watcher;      /* tells this client's watches from others' behind the same proxy */

    /* Copies of the view's arrays, converted to this release's structs. Malformed moves are left
     * out. */
    isobake_sprite *actors;
    isobake_move *moves;
    size_t actor_capacity, move_count, move_capacity;
    struct effect_settings effects;
    struct light_source sources[ISOBAKE_MAX_LIGHTS];
    struct tint *tints;
    size_t tint_capacity;
    struct wire_writer moves_now, moves_sent; /* encoded, to tell whether the moves have changed */
    bool missed_sprite;                       /* a move names a sprite or image that is not held */
    bool skips_moves;     /* the moves made the last request fail: the next omits them */
    struct fault refusal; /* why the daemon refused the moves that were sent last */

    struct block_list blocks;
    struct box blocks_box; /* the part of the world for which `blocks` was listed */
};
