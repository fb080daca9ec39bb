/* The frame that a game draws: made from a reply and the pictures held, without any I/O. */
#pragma once

#include "client/gallery.h"
#include "client/reply.h"
#include "client/stage_sprites.h"

struct stage_chunk;

/* One reply's content. */
struct stage_scene {
    struct stage_chunk *chunks;
    size_t chunk_count, chunk_capacity;
    isobake_tile *blocks;
    size_t block_capacity;
    struct stage_sprites sprites;
    isobake_grid grid;
    isobake_frame frame;
};

struct stage {
    struct gallery gallery;
    struct stage_scene shown;
    struct stage_scene draft; /* so that a bad reply leaves the frame as it was */
};

void stage_init(struct stage *stage, const isobake_options *options);
void stage_finish(struct stage *stage);

/* Shows a `frame` reply, placed as the daemon placed it. A malformed one changes nothing. If a
 * picture cannot be kept, this fails too, but shows the frame without it. */
bool stage_show(struct stage *stage, const struct reply *reply, struct fault *fault);

/* Places the chunks that are shown as the daemon would for another view, which has its defaults
 * filled in. */
void stage_place(struct stage *stage, const isobake_view *view);
