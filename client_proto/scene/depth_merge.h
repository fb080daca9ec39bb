/* The sorter's order, found faster where all things are squares at height 0. Those go by depth
 * alone, so the scenery is sorted once, and each frame only merges its sprites in. */
#pragma once

#include "geometry/depth_schedule.h"
#include "scene/nearby.h"

#include <isobake/depth.h>

/* Zero it to start. */
struct depth_merge {
    bool has_things;      /* they can be merged with */
    struct keyed *things; /* their depths and indices, from back to front */
    bool *is_shown;       /* in this frame, by a thing's index */
    size_t thing_count;

    bool has_sprites; /* all of this frame's so far can be */
    struct keyed *sprites, *spare;
    size_t sprite_count;
    uint32_t *order;
    size_t capacities[5];
};

void depth_merge_finish(struct depth_merge *merge);

/* Empties it of sprites, and makes room for so many things and sprites. False without memory. */
bool depth_merge_begin(struct depth_merge *merge, size_t most);

/* Whenever the things have been gathered. Both must have room for them. */
void depth_merge_sort_things(struct depth_merge *merge, const struct nearby *nearby,
                             isobake_sorter *sorter);

/* A thing's number is its index. Sprites' rise from there, as if all were added to a sorter. */
static inline void depth_merge_add_sprite(struct depth_merge *merge, isobake_footprint under,
                                          double base, uint32_t number) {
    struct box units = footprint_in_units(under.x, under.y, under.w, under.d);
    merge->has_sprites &= base == 0 && !is_oblong(units);
    merge->sprites[merge->sprite_count++] = (struct keyed){depth_of(units), number};
}

/* Fills `order` with the numbers from back to front. False if only the sorter can tell. It uses the
 * sorter for ties, and for those `box_of` gives a number's box. */
bool depth_merge_order(struct depth_merge *merge, isobake_sorter *sorter,
                       const isobake_box *(*box_of)(const void *context, uint32_t number),
                       const void *context);
