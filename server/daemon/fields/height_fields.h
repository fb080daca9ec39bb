/* Heights as requests give them: in units, which become pixels when multiplied by the request's
 * `height_scale`. */
#pragma once

#include "daemon/rpc/call.h"

bool decode_height_scale(const wire_value *request, double *scale, struct fault *fault);
bool decode_height(const wire_value *value, double scale, int16_t *pixels, struct fault *fault);

/* Sets the `heights` of a grid whose size is known, if the request has any. */
bool decode_grid_heights(struct call *call, struct palette_grid *grid);
