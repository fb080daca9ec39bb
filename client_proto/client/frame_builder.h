/* A frame that the daemon composed: made from a `frame` reply and the pictures held. */
#pragma once

#include "client/placed_sprites.h"
#include "client/reply.h"
#include "scene/picture_cache.h"

struct placed_chunk;

/* One reply's content. */
struct frame_contents {
    struct placed_chunk *chunks;
    size_t chunk_count, chunk_capacity;
    struct block_list blocks;
    struct placed_sprites sprites;
    isobake_grid grid;
    isobake_frame frame;
};

struct frame_builder {
    struct picture_cache cache;
    struct frame_contents shown;
    struct frame_contents draft; /* a reply is read into this, so a bad one leaves `shown` alone */
};

void frame_builder_init(struct frame_builder *builder, const isobake_options *options);
void frame_builder_finish(struct frame_builder *builder);

/* Makes a `frame` reply the shown frame. A malformed one changes nothing. If a picture cannot be
 * kept, this fails too, but shows the frame without it. */
bool frame_builder_show(struct frame_builder *builder, const struct reply *reply,
                        struct fault *fault);

/* Forgets the shown reply, once a frame that the client composed has taken its place. */
void frame_builder_forget(struct frame_builder *builder);

/* Moves the shown chunks and sprites to where the daemon would put them for `view`, whose defaults
 * must be filled in. */
void frame_builder_place(struct frame_builder *builder, const isobake_view *view);
