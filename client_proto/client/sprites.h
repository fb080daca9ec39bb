#pragma once

#include "base/fault.h"
#include "wire/writer.h"

#include <isobake/sprites.h>

bool moves_check(const isobake_move *moves, size_t count, struct fault *fault);

/* `moves`, once they are checked. */
void moves_put(struct wire_writer *out, const isobake_move *moves, size_t count);
