/* One simulated client, with a connection of its own and one frame on its way at a time.
 *
 * Frames fall due on a fixed schedule. Like a game, a player that has fallen behind asks only for
 * the newest. The reply then counts for every frame that was waiting, with a latency from that
 * frame's own due time, so a stall counts in full.
 *
 * A player that uses isobake_update() waits for no reply. Its frame counts as received when that
 * call returns. */
#pragma once

#include "cli/load/actor.h"
#include "cli/load/verifier.h"

#include <stdint.h>

#define NEVER INT64_MAX

/* What the players of one run share. Times are in ns. */
struct player_group {
    isobake_view view; /* without its camera */
    bool renders;
    bool updates; /* with isobake_update(), which asks only for what the client lacks */
    double fps;
    int64_t late_after;
    int64_t first_counted, frame_count; /* frames before the first are the warm-up */
    struct verifier *verifier;          /* null without --verify */
    const struct player *next_sampled;  /* null while no sample is wanted */
    struct load_results *results;
};

struct player {
    isobake_client *client;
    struct actor actor;
    int64_t start;           /* when its frame 0 is due */
    int64_t wake_at;         /* NEVER once it has finished */
    int64_t recorded, asked; /* frames with a latency recorded, and frames asked for */
    isobake_ticket frame_ticket, edit_ticket;
    const isobake_frame *frame;
};

/* Does what is due, without waiting, and sets `wake_at`. */
void player_step(struct player *player, struct player_group *group, int64_t now);

/* Counts the frames that were due and never came as late, and finishes. */
void player_give_up(struct player *player, struct player_group *group, int64_t now);
