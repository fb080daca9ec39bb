/* The frame that a game draws: made from a reply and the pictures held, without any I/O. */
#pragma once

#include "client/picture_cache.h"
#include "client/placed_sprites.h"
#include "client/reply.h"

struct placed_chunk;

/* One reply's content. */
struct frame_contents {
    struct placed_chunk *chunks;
    size_t chunk_count, chunk_capacity;
    isobake_tile *blocks;
    size_t block_capacity;
    struct placed_sprites sprites;
    isobake_grid grid;
    isobake_frame frame;
};

struct frame_builder {
    struct picture_cache cache;
    struct frame_contents shown;
    struct frame_contents draft; /* so that a bad reply leaves the frame as it was */
};

void frame_builder_init(struct frame_builder *builder, const isobake_options *options);
void frame_builder_finish(struct frame_builder *builder);

/* Shows a `frame` reply, placed as the daemon placed it. A malformed one changes nothing. If a
 * picture cannot be kept, this fails too, but shows the frame without it. */
bool frame_builder_show(struct frame_builder *builder, const struct reply *reply,
                        struct fault *fault);

/* Places the chunks that are shown as the daemon would for another view, which has its defaults
 * filled in. */
void frame_builder_place(struct frame_builder *builder, const isobake_view *view);
