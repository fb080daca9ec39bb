/* What the operations that change a map have in common. */
#pragma once

#include "client/request.h"

/* Fails if a caller's array is null though `count` is not 0, or is too long for any request. */
bool request_check_array(const void *items, uint64_t count, const char *name, struct fault *fault);

/* Adds `if_revision` unless it is 0, and submits a request whose result is a revision. */
isobake_status request_submit_change(isobake_client *client, int64_t if_revision, int64_t *revision,
                                     isobake_ticket *ticket);

void request_put_palette(struct wire_writer *out, const isobake_palette_entry *palette,
                         size_t count);

/* Writes `true`, or leaves the member out. */
void request_put_flag(struct wire_writer *out, const char *key, bool value);

/* Writes the members `x`, `y`, `w` and `h`. */
void request_put_area(struct wire_writer *out, isobake_area area);
