/* Changes a map's sprites and their images: all of a request, or nothing.
 *
 * A small change is made in place. A large one is made to a copy on a background thread, while
 * frames show the sprites as they were and other changes to them wait. Each call gives the number
 * of sprites that the map has afterwards. */
#pragma once

#include "engine/engine.h"
#include "engine/sprites/sprite_batch.h"

enum { SPRITE_WRITES_AT_ONCE = 16384 };

struct put_sprites_request {
    struct map_target target;
    struct sprite_updates updates;
};

struct drop_sprites_request {
    struct map_target target;
    bool all;
    const struct sprite_id *ids; /* an unknown one is no error */
    size_t count;
};

struct image_request {
    struct map_target target; /* unused for a shared image */
    bool is_shared;           /* it serves every map that has no image of that name */
    struct text name;
    struct sprite_image *image; /* to put under that name, or null to drop the one that has it */
};

/* Puts or moves, as the updates say. */
bool engine_put_sprites(struct task *task, const struct put_sprites_request *request,
                        size_t *count);
bool engine_drop_sprites(struct task *task, const struct drop_sprites_request *request,
                         size_t *count);

/* The map takes a reference of its own to the image. A change to a shared image reaches the maps
 * one after another, and leaves `*count` alone. */
bool engine_put_image(struct task *task, const struct image_request *request, size_t *count);
bool engine_drop_image(struct task *task, const struct image_request *request, size_t *count);
