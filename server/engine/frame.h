/* A frame for a client that draws for itself: the chunks and sprites on its screen, with the pixels
 * of those that it lacks. */
#pragma once

#include "engine/engine.h"
#include "engine/sprites/sprite_batch.h"

struct frame_request {
    struct view_request view;
    struct sprite_updates moves; /* made first; at most SPRITE_WRITES_AT_ONCE */
    struct encoding encoding;
    struct stamp_set have; /* the pictures that the client holds */
    uint64_t wait_ms;      /* for bakes */
    enum stand_ins stand_ins;
};

struct frame_chunk {
    struct chunk_key key;
    struct box box; /* on the screen */
    uint64_t stamp;
    struct blob *pixels; /* null if the client has them, or an earlier chunk of the frame does */
    bool pending;        /* it is not baked yet */
    /* Not baked yet either, but `stamp` and `pixels` are those of an older or rougher picture. */
    bool is_stand_in;
    struct drawn_chunk fallback; /* to show meanwhile, unless its stamp is 0 */
};

/* A sprite's image that the client lacks. */
struct frame_image {
    uint64_t stamp;
    const struct screen_sprite *sprite;
    bool pending; /* left for a later frame, since this one is full */
};

struct frame_result {
    const struct view *view;
    struct draw_params shown;   /* the view's layers, including the sorted ones */
    bool complete;              /* nothing is pending or a stand-in */
    struct frame_chunk *chunks; /* row by row, without the empty ones */
    size_t chunk_count;
    struct draw_list *sprites; /* not sorted yet */
    struct frame_image *images;
    size_t image_count;
    enum pixel_format image_format;
    enum task_thread sprite_thread; /* on which to sort `sprites` and encode `images` */
};

/* It ends on the frame thread. */
bool engine_frame(struct task *task, const struct frame_request *request,
                  struct frame_result *result);

/* The stamp of a sprite's image. The sprite must have art, and not be a box. */
uint64_t sprite_image_stamp(const struct screen_sprite *sprite);

/* Encodes that image, with the sprite's tint. The caller frees `*bytes`. Any thread. */
bool sprite_image_encode(const struct screen_sprite *sprite, enum pixel_format format,
                         uint8_t **bytes, size_t *size, struct fault *fault);
