/* All that a client holds for the chunks around a view. It is gathered when that range or the cache
 * has changed, so that a frame only has to go through a few arrays. */
#pragma once

#include "scene/held_list.h"
#include "scene/held_map.h"

/* A chunk's picture, or a part of one that stands in for another chunk. */
struct nearby_ground {
    struct place place;             /* of the chunk that it is drawn for */
    struct box box;                 /* in the world */
    const struct cached_part *part; /* null if there is only the list */
    isobake_area source;            /* from the corner of the part's area */
    struct held_list *list;         /* or null */
    int64_t x, y;                   /* the corner of the chunk that the list belongs to */
    bool stand_in;
};

/* A tile or an object of a sorted layer. */
struct nearby_thing {
    struct box reach; /* around all its frames, in the world */
    int64_t x, y;
    const struct held_animation *animation;
    const struct scenery_item *item;
    const char *id;
    bool is_animated;
};

enum chunk_state {
    CHUNK_LACKING,
    CHUNK_HELD, /* all its parts are held, but they may be out of date */
    CHUNK_CURRENT,
};

/* Zero it to start. Its pointers last until the cache's next round (picture_cache.h). */
struct nearby {
    struct box range; /* of cx and cy */
    int level;
    uint64_t round;
    uint8_t *states; /* an enum chunk_state for each, row by row */
    struct nearby_ground *grounds;
    struct nearby_thing *things; /* of the sorted layers, in the daemon's order before sorting */
    size_t state_capacity, ground_count, ground_capacity, thing_count, thing_capacity;
};

void nearby_finish(struct nearby *nearby);

/* Fills `nearby` for a range of chunks, and begins a new round of the cache. Without memory it
 * gives false, and leaves `nearby` empty. */
bool nearby_gather(struct nearby *nearby, struct held_map *map, struct picture_cache *cache,
                   struct box range, int level);

/* Whether each chunk of a part of the range is current. */
bool nearby_is_current(const struct nearby *nearby, struct box part);

static inline enum chunk_state nearby_state(const struct nearby *nearby, int64_t cx, int64_t cy) {
    struct box range = nearby->range;
    return nearby->states[(cy - range.y0) * (range.x1 - range.x0) + cx - range.x0];
}
