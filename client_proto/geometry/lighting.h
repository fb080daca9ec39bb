/* A view's light and fog, as the daemon and the client both hold them. */
#pragma once

#include "base/color.h"
#include "geometry/box.h"

#include <isobake/footprint.h>
#include <isobake/light.h>
#include <isobake/sight.h>

struct light_source {
    double x, y, radius; /* in tiles */
    uint32_t color;
};

/* It borrows the sources and the fog. Zero is neither light nor fog. */
struct lighting {
    bool has_light;
    uint32_t ambient;
    const struct light_source *sources;
    size_t source_count;
    const isobake_fog *fog; /* or null */
};

static inline bool lighting_is_on(const struct lighting *lighting) {
    return lighting->has_light || lighting->fog;
}

/* Each fails with a message that names the cause. `size` is the length of the fog's cells. */
bool light_count_check(size_t count, struct fault *fault);
bool light_source_check(const struct light_source *source, size_t index, struct fault *fault);
bool fog_check(const isobake_fog *fog, size_t size, struct fault *fault);

/* A byte above ISOBAKE_IN_SIGHT counts as that, so the cells need no pass of their own. */
static inline isobake_visibility fog_at(const isobake_fog *fog, int64_t x, int64_t y) {
    uint64_t column = (uint64_t)(x - fog->x), row = (uint64_t)(y - fog->y);
    if (column >= (uint64_t)fog->w || row >= (uint64_t)fog->h)
        return ISOBAKE_UNSEEN;
    uint8_t cell = fog->cells[row * (uint64_t)fog->w + column];
    return cell > ISOBAKE_IN_SIGHT ? ISOBAKE_IN_SIGHT : (isobake_visibility)cell;
}

static inline isobake_point footprint_middle(isobake_footprint footprint) {
    return (isobake_point){footprint.x + footprint.w / 2, footprint.y + footprint.d / 2};
}

/* Whether an actor is out of sight, and so neither drawn nor picked. `fog` may be null. */
static inline bool fog_hides(const isobake_fog *fog, isobake_footprint footprint) {
    isobake_point middle = footprint_middle(footprint);
    return fog && fog_at(fog, whole_below(middle.x), whole_below(middle.y)) != ISOBAKE_IN_SIGHT;
}

/* How bright the fog leaves a place, from 0 to 1. It blends smoothly between tiles' centres. */
float fog_brightness(const isobake_fog *fog, isobake_point place);

/* The greatest brightness at a footprint's corners, the middles of its sides, and its own
 * middle. */
float fog_brightness_around(const isobake_fog *fog, isobake_footprint footprint);

/* The brightness of a sprite on this footprint. Nobody sees the middle of a house, so a sprite that
 * is larger than a tile is as bright as its brightest side. */
static inline float fog_brightness_of(const isobake_fog *fog, isobake_footprint footprint) {
    return footprint.w <= 1 && footprint.d <= 1 ? fog_brightness(fog, footprint_middle(footprint))
                                                : fog_brightness_around(fog, footprint);
}
