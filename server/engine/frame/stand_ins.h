/* Pictures to send in place of chunks that are not baked yet, so that a view always makes progress.
 *
 * One kind is the picture that the client's last frame left pending. An edit has given the chunk a
 * new stamp since, and if edits never stop, no picture is ever both current and ready. The other is
 * a preview, in a costly view, for a chunk of which the client has nothing to show. A stand-in has
 * a stamp of its own. Stand-ins are optional, so running out of memory here costs time and nothing
 * else.
 *
 * A client that takes no stand-ins would never see such a chunk. For it the chunk is overdue, once
 * only a patch is lacking, and the reply waits for that. */
#pragma once

#include "engine/frame/fallback.h"

/* After view_chunks_order(), and before `pending` is released: holds a stand-in for each missing
 * chunk that can have one, and orders the previews. Or else marks the overdue chunks. */
void stand_ins_find(struct view_chunks *chunks, const struct pending_chunks *pending,
                    const struct drawn_chunks *drawn);
