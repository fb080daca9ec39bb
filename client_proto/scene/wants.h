/* The terrain and the tiles that a frame's sprites need. Each look-up notes what it misses, for the
 * next request to ask for. */
#pragma once

#include "geometry/terrain_internal.h"
#include "scene/held_list.h"
#include "scene/held_map.h"
#include "scene/terrain_block.h"

enum { MAX_WANTED = 1024 }; /* in one request */

/* It must stay where it is. */
struct wants {
    struct held_map *map;
    struct picture_cache *cache;
    uint64_t frame; /* counts the calls of wants_begin() */
    struct place places[MAX_WANTED];
    size_t count;
    bool requested_terrain; /* a block was missing or out of date; for the caller to clear */
    bool missed_terrain;    /* a block was not held at all; for the caller to clear */

    isobake_terrain terrain; /* reads the blocks that are held, and is empty elsewhere */
    struct recent_block {
        const struct terrain_block *block;
        isobake_tile place;
        uint64_t frame;
        bool is_wanted;
    } recent[8][8]; /* by the low bits of the place */
    const struct recent_block *last;
};

void wants_begin(struct wants *wants, struct held_map *map, struct picture_cache *cache);

/* Whether a tile casts a shadow. `context` is a struct wants. */
bool wants_blocks_light(void *context, int64_t x, int64_t y);

/* The art of a tile, or null if the client holds none. `*exists` is set to false if the daemon has
 * said that the map has no such tile. */
const struct held_animation *wants_tile(struct wants *wants, uint32_t tile, int64_t time_ms,
                                        bool *exists);
