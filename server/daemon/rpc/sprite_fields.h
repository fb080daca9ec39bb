/* Reads the sprites of a request. Nothing here changes a set. */
#pragma once

#include "engine/sprites/sprite_set.h"
#include "wire/reader.h"

/* Sprites that are ready to be put. Zero it to start; its memory is reused. */
struct sprite_batch {
    struct sprite *sprites;
    size_t count, capacity;
    size_t added;       /* those whose ids the set lacks */
    size_t added_bytes; /* for their names */
};

struct sprite_target {
    const struct sprite_set *set;
    struct map_def *def;
    size_t limit; /* on the set's sprites */
};

/* Each fills an empty batch. A move is a known sprite with some of its fields changed. */
bool sprite_batch_read_puts(struct sprite_batch *batch, struct wire_list list,
                            const struct sprite_target *target, struct fault *fault);
bool sprite_batch_read_moves(struct sprite_batch *batch, struct wire_list list,
                             const struct sprite_target *target, struct fault *fault);

/* The first use of a tile paints its art, which is too much work for the frame thread. These look
 * only at `tile`, and leave a bad one for reading to report. */
bool sprites_need_art(struct wire_list list, const struct map_def *def);
bool sprites_prepare_art(struct wire_list list, struct map_def *def, struct fault *fault);

/* The set must have room for those that are added. */
void sprite_batch_apply(const struct sprite_batch *batch, struct sprite_set *set,
                        const struct map_def *def);

void sprite_batch_clear(struct sprite_batch *batch);
void sprite_batch_finish(struct sprite_batch *batch);

/* The id borrows from the value. */
bool sprite_id_read(const wire_value *value, struct sprite_id *id, struct fault *fault);
bool image_name_read(const wire_value *value, struct text *name, struct fault *fault);

/* Puts the sprite's id before the fault's message, and gives false. */
bool sprite_blame(struct sprite_id id, struct fault *fault);
