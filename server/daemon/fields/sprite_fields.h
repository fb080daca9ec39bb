/* Sprites in requests and in replies. */
#pragma once

#include "daemon/rpc/call.h"
#include "engine/edit_sprites.h"

/* Decodes `list` into `updates`, whose `are_moves` the caller has set. A short list is decoded at
 * once, and a long one in a step that this adds to the task. */
bool add_sprite_decoding(struct call *call, struct wire_list list, const struct map_entry *entry,
                         struct sprite_updates *updates);

/* Likewise, the `moves` that may come with a view. */
bool decode_view_moves(struct call *call, const struct map_entry *entry,
                       struct sprite_updates *moves);

/* Each borrows from the value. Any thread. */
bool decode_sprite_id(const wire_value *value, struct sprite_id *id, struct fault *fault);
bool decode_image_name(const wire_value *value, struct text *name, struct fault *fault);

/* Reads an image's name, and either its `map` or `shared`. */
bool decode_image_target(struct call *call, struct image_request *request);

/* A step that writes `count`. Its state is the size_t. */
task_step encode_sprite_count;

/* A client's sprite has its own id. A tile of a sorted layer is "LAYER:X,Y", and an object
 * "LAYER#N". */
void encode_sprite_id(struct wire_writer *reply, const char *key, const struct map_def *def,
                      const struct draw_item *item);
