/* The sprites and the named images that go with a view's scenery. Frame thread only. */
#pragma once

#include "engine/frame/scenery_parts.h"
#include "engine/registry/map_registry.h"
#include "engine/sprites/sprite_batch.h"

struct sprite_records {
    struct text bytes; /* in the task's memory */
    bool are_thinned;
    bool are_all; /* the map has no others */
};

/* Lists the sprites that can show in `box` of the world, and those that were moved, in the order in
 * which they were added. */
bool list_sprite_records(struct task *task, const struct map_entry *entry, struct box box,
                         const struct sprite_batch *moved, struct sprite_records *records);

/* A hash of the set's images and their names. Never 0. */
uint64_t images_version(const struct sprite_set *set);

/* References to images, which stay valid when their set changes. Zero is an empty list. */
struct image_list {
    struct sprite_image **items;
    size_t count;
};

bool image_list_take_all(struct image_list *list, const struct sprite_set *set, struct task *task);

/* It leaves out a name that the set lacks. */
bool image_list_take_named(struct image_list *list, const struct sprite_set *set,
                           struct text_list names, struct task *task);
void image_list_finish(struct image_list *list);

/* Adds to `parts` the pixels of the images that fit in `budget` bytes, taken in order. Any
 * thread. */
bool image_list_add_pixels(const struct image_list *list, size_t budget,
                           struct scenery_parts *parts);
