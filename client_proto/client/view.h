#pragma once

#include "wire/fault.h"
#include "wire/writer.h"

#include <isobake/client.h>

/* Copies a caller's view, and fills in its zoom and viewport. */
bool view_read(isobake_view *view, const isobake_view *given, struct fault *fault);

/* Writes the members that every operation with a view takes. */
void view_put(struct wire_writer *out, const isobake_view *view);

/* Writes `format` and `quality`, for operations that return pixels. */
void view_put_format(struct wire_writer *out, const isobake_view *view);
