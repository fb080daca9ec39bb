/* A list of scenery in the client's cache, made ready for drawing. */
#pragma once

#include "scene/picture_cache.h"
#include "scene/scenery_list.h"

struct held_animation {
    /* What it shows now. */
    const struct cached_part *part; /* null if this frame has no ink, or is not held */
    struct box box;                 /* from an item's anchor */

    struct box reach; /* of all its frames */
    const struct scenery_frame *frames;
    const struct cached_part **parts;
    uint32_t count;
};

struct held_list {
    struct scenery_list list;
    struct held_animation *animations;
    char (*ids)[SCENERY_ID_BYTES]; /* of the sorted items */
    uint64_t round;                /* the cache's round when its images were last found */
    bool is_whole;                 /* all of its images were held in that round */
    bool is_animated;
};

static inline const struct scenery_item *held_list_section(const struct held_list *held,
                                                           enum scenery_section section) {
    const struct scenery_item *items = held->list.items;
    for (enum scenery_section earlier = 0; earlier < section; earlier++)
        items += held->list.item_counts[earlier];
    return items;
}

/* Checks the bytes, and adds them to the cache. */
bool held_list_add(struct picture_cache *cache, uint64_t stamp, struct text bytes,
                   struct fault *fault);

/* Marks the list and its images as used in this round. Null if it is not held. */
struct held_list *held_list_use(struct picture_cache *cache, uint64_t stamp);

/* Chooses each animation's frame. The list must have been used in this round. */
void held_list_set_time(struct held_list *held, int64_t time_ms);
