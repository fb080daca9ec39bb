/* What each operation adds to the change log, and which earlier records it makes needless. */
#pragma once

#include "client/change_records.h"

/* Whether an operation of that name changes what the daemon holds. */
bool is_change_operation(struct text op);

bool change_apply_rule(const struct change *change);
