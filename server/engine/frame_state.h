/* What frame.c and render.c share: one version of a map, with a view's chunks and sprites. */
#pragma once

#include "engine/engine.h"
#include "engine/sprites/sprite_batch.h"

struct frame_state {
    /* The owner sets these two, and the `encoding` and `have` of `chunks`. */
    const struct view_request *request;
    const struct sprite_updates *moves; /* at most SPRITE_WRITES_AT_ONCE */

    struct view view;       /* holds a reference to its map */
    struct layer_set shown; /* the view's layers, before the sorted ones were taken out */
    struct view_chunks chunks;
    struct draw_list sprites;
    struct sprite_batch moved;
    struct map_def *art_def; /* while the art of the moves' tiles is being painted */
};

/* Zeroed, and released when the task ends. */
struct frame_state *frame_state_create(struct task *task);

/* The rest are called in this order from one step, which runs again whenever it has had to wait.
 * Only its last run changes anything, so a frame shows one moment of the map and its sprites. */

/* Whether the moves must wait, for a long change to the sprites or for a tile's art. If so, `step`
 * returns frame_state_wait(). */
bool frame_state_must_wait(const struct frame_state *frame, const struct map_entry *entry);
bool frame_state_wait(struct frame_state *frame, const struct map_entry *entry, task_step *step,
                      void *state);

/* Resolves the view on the map's current version, and lists its sorted layers. */
bool frame_state_take_view(struct frame_state *frame, const struct map_entry *entry);

bool frame_state_check_moves(struct frame_state *frame, const struct map_entry *entry);

/* Holds or orders the chunks of `chunks.range`, and those ahead of the camera. */
bool frame_state_order_chunks(struct frame_state *frame);

/* Call these once the request can no longer fail a check. The first applies the moves to the map's
 * sprites, and the second lists the clients' sprites that are in view. */
void frame_state_make_moves(struct frame_state *frame, struct map_entry *entry);
bool frame_state_take_sprites(struct frame_state *frame, struct map_entry *entry);
