/* What a view tints, and what it fades so that chosen sprites show. Colours are not premultiplied.
 */
#pragma once

#include "geometry/box.h"
#include "geometry/lighting.h"

enum { MAX_TINTED_GROUND_CELLS = 16384 }; /* in one view */

#define REVEAL_OPACITY 0.35 /* the default */

struct tint {
    struct text layer; /* a layer or a group; empty for the ground and every sorted layer */
    struct box cells;  /* empty for the whole layer */
    uint32_t color;    /* with the opacity as its alpha */
};

/* Fills in `cells` and `color` from a caller's values. */
bool tint_read(struct tint *tint, struct box cells, uint32_t color, double opacity,
               struct fault *fault);
bool tint_count_check(size_t count, struct fault *fault);
bool reveal_count_check(size_t count, struct fault *fault);

/* Whether a tint applies to a sprite of its layer that stands on this footprint. */
static inline bool tint_covers(const struct tint *tint, isobake_footprint footprint) {
    isobake_point middle = footprint_middle(footprint);
    return box_is_empty(tint->cells) ||
           box_contains(tint->cells, whole_below(middle.x), whole_below(middle.y));
}

/* A thing that is drawn: its art's box in world pixels, and the box by which it was sorted. */
struct drawn_box {
    struct box world;
    isobake_box solid;
};

/* The opacity, up to 255, of `cover`, which is painted after `revealed`. It falls gradually to
 * `opacity` as more of `revealed` is covered, so a wall does not flash when a sprite walks behind
 * it. With several revealed sprites, take the least. */
uint8_t reveal_opacity(const struct drawn_box *revealed, const struct drawn_box *cover,
                       uint8_t opacity);
