/* A caller's array of moves, which `move_sprites`, `frame` and `render` all take. */
#pragma once

#include "base/fault.h"
#include "wire/writer.h"

#include <isobake/sprites.h>

bool sprite_moves_check(const isobake_move *moves, size_t count, struct fault *fault);

/* Writes the member `moves`. They must have passed sprite_moves_check(). */
void sprite_moves_put(struct wire_writer *out, const isobake_move *moves, size_t count);

/* The same for whole sprites, which must have passed sized_array_check(). */
void sprites_put(struct wire_writer *out, const char *key, const isobake_sprite *sprites,
                 size_t count);

void sprite_id_put(struct wire_writer *out, const char *key, isobake_sprite_id id);
