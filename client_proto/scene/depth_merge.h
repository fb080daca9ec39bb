/* Gives the same order as an isobake_sorter, faster, where every footprint is a square at height 0.
 * Such footprints are ordered by depth alone. So the scenery (the `things` of nearby.h) is sorted
 * once, and each frame only merges its sprites in. */
#pragma once

#include "geometry/depth_schedule.h"
#include "scene/nearby.h"

#include <isobake/depth.h>

/* Zero it to start. */
struct depth_merge {
    bool can_merge_things; /* the scenery is sorted, and allows a merge */
    struct keyed *things;  /* their depths and indices, from back to front */
    bool *is_shown;        /* in this frame, by a thing's index */
    size_t thing_count;

    bool can_merge_sprites; /* so do all the sprites added in this frame */
    struct keyed *sprites, *spare;
    size_t sprite_count;
    uint32_t *order;
    size_t capacities[5];
};

void depth_merge_finish(struct depth_merge *merge);

/* Removes the sprites, and makes room for `most` things and sprites. False without memory. */
bool depth_merge_begin(struct depth_merge *merge, size_t most);

/* Call it after each nearby_gather(). `merge` and `sorter` must have room for all the things. */
void depth_merge_sort_things(struct depth_merge *merge, const struct nearby *nearby,
                             isobake_sorter *sorter);

/* A thing's number is its index, and sprites are numbered on from there, as if all were added to
 * one sorter. */
static inline void depth_merge_add_sprite(struct depth_merge *merge, isobake_footprint under,
                                          double base, uint32_t number) {
    struct box units = footprint_in_units(under.x, under.y, under.w, under.d);
    merge->can_merge_sprites &= base == 0 && !is_oblong(units);
    merge->sprites[merge->sprite_count++] = (struct keyed){depth_of(units), number};
}

/* Fills `order` with the numbers from back to front. False if a full sort is needed. Ties in depth
 * are settled by `sorter`, with the box that `box_of` gives for each number. */
bool depth_merge_order(struct depth_merge *merge, isobake_sorter *sorter,
                       const isobake_box *(*box_of)(const void *context, uint32_t number),
                       const void *context);
