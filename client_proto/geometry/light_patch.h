/* One light's share of the lattice, apart from its colour. It is kept until the light moves. */
#pragma once

#include "geometry/light_lattice.h"
#include "geometry/shadow_map.h"

/* Zero it to start. */
struct light_patch {
    struct light_source source;
    struct shadow_map shadows;
    struct box squares; /* that it may reach */

    /* Only those that some light may reach. */
    struct lit_square {
        struct square_weights weights;
        uint16_t column, row; /* from the corner of `squares` */
    } * lit;
    size_t count, capacity;

    uint64_t shadows_key, weights_key; /* of all that they were made from */
};

void light_patch_finish(struct light_patch *patch);
size_t light_patch_bytes(const struct light_patch *patch);

/* For `squares` of a lattice with this step. `version` changes whenever the blockers may have.
 * False without memory. */
bool light_patch_update(struct light_patch *patch, const struct light_source *source,
                        const struct light_blockers *blockers, uint64_t version, struct box squares,
                        double step);

/* 1 at a light, and 0 with no edge at its radius. It takes the square of distance over radius. */
static inline float light_falloff(float share2) {
    float left = greater(1 - share2, 0);
    return left * left;
}

/* It is finite, so a light of radius 0 needs no case of its own. */
static inline float per_radius2(const struct light_source *source) {
    return 1 / greater((float)(source->radius * source->radius), 1e-12F);
}

/* From a light to the nearest part of a span, given the way to its middle and half its length. */
static inline float gap_to(float middle, float half) {
    return middle - lesser(greater(middle, -half), half);
}

static inline uint16_t channel_of(uint32_t color, int channel) {
    return color >> 8 * channel & 0xff;
}
