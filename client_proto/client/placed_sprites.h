/* The sprites of a frame that the daemon composed (frame_builder.h). */
#pragma once

#include "client/reply.h"
#include "scene/picture_cache.h"

struct placed_sprite;

/* Zero it to start. Its memory is reused from reply to reply. */
struct placed_sprites {
    struct placed_sprite *items;
    size_t count, capacity;
    isobake_picture *images; /* as they were sent */
    size_t image_count, image_capacity;
    char *strings; /* ids and the names of layers */
    size_t string_bytes, string_capacity;
};

void placed_sprites_finish(struct placed_sprites *sprites);

/* Reads a `frame` reply's `sprites` and `images`. */
bool placed_sprites_read(struct placed_sprites *sprites, const struct reply *reply,
                         isobake_frame *frame, struct fault *fault);

/* Calls picture_cache_use() for the image of each sprite. */
void placed_sprites_use(struct placed_sprites *sprites, struct picture_cache *cache);

/* Adds the reply's new images to the cache. False if one could not be kept. */
bool placed_sprites_add(struct placed_sprites *sprites, struct picture_cache *cache,
                        isobake_frame *frame, struct fault *fault);

/* Places the sprites on the screen as the daemon would. `screen` is the viewport, in world pixels
 * times `zoom`. */
void placed_sprites_place(struct placed_sprites *sprites, double zoom, isobake_rect screen);

/* Sets the frame's `sprites` to a list of those that can be drawn. */
void placed_sprites_list(struct placed_sprites *sprites, isobake_frame *frame);
