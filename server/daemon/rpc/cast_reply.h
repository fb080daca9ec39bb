/* What replies say about sprites. */
#pragma once

#include "engine/frame/view_sprites.h"

/* Finds the images that `have` lacks. */
bool cast_choose_images(struct call *call);

/* Ends a frame's reply with `sprites` and `images`, on another thread if that is much work. */
bool cast_reply(struct call *call);

/* `sprite`, and unless `item` is null, all that `pick` tells of it. */
void cast_write_pick(struct wire_writer *reply, const struct map_def *def,
                     const struct draw_item *item);
