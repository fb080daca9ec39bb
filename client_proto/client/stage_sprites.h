/* The sprites of the frame that a game draws. */
#pragma once

#include "client/gallery.h"
#include "client/reply.h"

struct staged_sprite;

/* Zero it to start. Its memory is reused from reply to reply. */
struct stage_sprites {
    struct staged_sprite *items;
    size_t count, capacity;
    isobake_picture *images; /* as they were sent */
    size_t image_count, image_capacity;
    char *strings; /* ids and the names of layers */
    size_t string_bytes, string_capacity;
};

void stage_sprites_finish(struct stage_sprites *sprites);

bool stage_sprites_read(struct stage_sprites *sprites, const struct reply *reply,
                        isobake_frame *frame, struct fault *fault);

/* The two halves of a round of the gallery. The second is false if an image could not be kept. */
void stage_sprites_use(struct stage_sprites *sprites, struct gallery *gallery);
bool stage_sprites_add(struct stage_sprites *sprites, struct gallery *gallery, isobake_frame *frame,
                       struct fault *fault);

/* Places them as the daemon would on a screen with this top left corner, in zoomed pixels. */
void stage_sprites_place(struct stage_sprites *sprites, double zoom, isobake_rect screen);

/* Links those that can be drawn into the frame. */
void stage_sprites_list(struct stage_sprites *sprites, isobake_frame *frame);
