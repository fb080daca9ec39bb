/* A caller's light, fog and tints: checked and read for the client's own frame, or sent with a
 * request that the daemon draws or picks for. */
#pragma once

#include "geometry/fades.h"
#include "wire/writer.h"

#include <isobake/client.h>

/* Each takes a view from view_copy_with_defaults(), and borrows from it. */

/* `sources` has room for ISOBAKE_MAX_LIGHTS. `*blocked_by` is null if no layer casts shadows. */
bool view_read_lighting(const isobake_view *view, struct lighting *lighting,
                        struct light_source *sources, const char **blocked_by, struct fault *fault);

/* `tints` has room for the view's `tint_count`, which is at most ISOBAKE_MAX_TINTS. */
bool view_read_tints(const isobake_view *view, struct tint *tints, struct fault *fault);
bool view_read_reveal_opacity(const isobake_view *view, uint8_t *opacity, struct fault *fault);

/* Checks that the arrays can be read. view_copy_with_defaults() calls it. */
bool view_check_effects(const isobake_view *view, struct fault *fault);

/* Writes the members that decide which sprites show: `actors` and `fog`. */
void view_put_presence(struct wire_writer *out, const isobake_view *view);

/* Writes the members that decide only colours: `light`, `tints` and `reveal`. */
void view_put_colors(struct wire_writer *out, const isobake_view *view);
