/* A finished picture of a view, for a client that draws nothing itself. */
#pragma once

#include "engine/engine.h"
#include "engine/sprites/sprite_batch.h"

struct render_request {
    struct view_request view;
    struct sprite_updates moves; /* made first; at most SPRITE_WRITES_AT_ONCE */
    struct encoding encoding;
    bool nearest;        /* scales without smoothing */
    uint32_t background; /* not premultiplied */
    bool fresh;          /* bakes every chunk anew, and leaves the cache alone */

    bool only_changes; /* gives only what differs from the client's picture of stamp `since` */
    uint64_t since;

    /* Optional: lends the memory in which to paint a raw picture, or gives null. */
    uint8_t *(*lend_memory)(struct task *task, size_t size);
};

/* A part of the screen, encoded as a picture of its own. */
struct render_patch {
    struct box box;
    size_t size;
};

struct render_result {
    const struct view *view;
    const uint8_t *bytes; /* of each patch in turn */
    size_t size;          /* 0 if there is no patch */
    struct blob *blob;    /* that holds the bytes, unless they lie in memory that was lent */

    struct render_patch *patches; /* one for the whole screen, unless only changes were asked for */
    size_t patch_count;
    uint64_t stamp; /* names the picture if only changes were asked for, or is 0 */
};

/* It ends on the frame thread. */
bool engine_render(struct task *task, const struct render_request *request,
                   struct render_result *result);
