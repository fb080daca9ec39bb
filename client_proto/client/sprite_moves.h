#pragma once

#include "base/fault.h"
#include "wire/writer.h"

#include <isobake/sprites.h>

bool sprite_moves_check(const isobake_move *moves, size_t count, struct fault *fault);

/* `moves`, once they are checked. */
void sprite_moves_put(struct wire_writer *out, const isobake_move *moves, size_t count);
