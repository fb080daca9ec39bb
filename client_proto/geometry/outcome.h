/* The names and messages of a path search's outcomes. */
#pragma once

#include "base/text.h"

#include <isobake/path.h>

/* Writes the message of a path that does not reach its goal. */
void outcome_explain(isobake_path *path, isobake_tile from, isobake_tile to);

/* The outcome that a reply's `reason` names, or ISOBAKE_UNREACHABLE. */
isobake_outcome outcome_from_name(struct text name);
