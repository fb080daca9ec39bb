/* The sprites and images that clients have put on one map.
 *
 * A set has a fixed capacity, so changing it in place cannot fail. Keys are handed out in turn and
 * never reused, which makes their order the order of insertion; a set that has run out of them is
 * replaced by a copy. Other threads may read a set that nobody is changing, apart from its index.
 * Functions that only read take null as an empty set. */
#pragma once

#include "engine/sprites/box_index.h"
#include "engine/sprites/sprite.h"

enum { SPRITE_COPIES_AT_ONCE = 4096 }; /* about a millisecond's work */

struct sprite_set {
    atomic_uint references;
    struct sprite *sprites; /* by key; SPRITE_NONE where one was dropped */
    size_t count, used, capacity;
    size_t tile_count;       /* of sprites that show a tile */
    struct box_index *index; /* of where they reach on ground of height 0 */

    uint32_t *slots; /* a hash table of keys plus one, by id */
    size_t slot_mask;

    struct sprite_image **images; /* in order of names */
    size_t image_count, image_capacity;
    size_t held_bytes; /* of names and images */
};

/* A set with the images of `set`, its sprites too if asked, and room for `extra` more. Its tiles
 * are those of `def`. */
struct sprite_set *sprite_set_copy(const struct sprite_set *set, bool with_sprites, size_t extra,
                                   struct map_def *def, struct fault *fault);
struct sprite_set *sprite_set_ref(struct sprite_set *set);
void sprite_set_unref(struct sprite_set *set);

size_t sprite_set_bytes(const struct sprite_set *set);

static inline size_t sprite_set_count(const struct sprite_set *set) {
    return set ? set->count : 0;
}

/* Whether `extra` new sprites fit without a copy of the set. */
static inline bool sprite_set_has_room(const struct sprite_set *set, size_t extra) {
    return set && extra <= set->capacity - set->used;
}

const struct sprite *sprite_set_find(const struct sprite_set *set, struct sprite_id id);

/* Adds a sprite, for which there must be room, or replaces the one of its id. */
void sprite_set_put(struct sprite_set *set, const struct sprite *sprite, const struct map_def *def);
void sprite_set_drop(struct sprite_set *set, struct sprite_id id);

const struct sprite_image *sprite_set_image(const struct sprite_set *set, struct text name);

/* The first sprite that shows an image, or null. It looks at them all. */
const struct sprite *sprite_set_find_user(const struct sprite_set *set,
                                          const struct sprite_image *image);

/* Adds an image. Replacing one of the same name looks at every sprite. False without memory. */
bool sprite_set_put_image(struct sprite_set *set, struct sprite_image *image,
                          const struct map_def *def);

/* Removes an image, which no sprite may be showing. */
void sprite_set_drop_image(struct sprite_set *set, struct text name);
