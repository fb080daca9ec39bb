/* How strongly one light shines on each point of the lattice (light_lattice.h), whatever its
 * colour. It is kept until the light moves. */
#pragma once

#include "geometry/light_lattice.h"
#include "geometry/shadow_map.h"

/* Zero it to start. */
struct light_patch {
    struct light_source source;
    struct shadow_map shadows;
    struct box squares; /* the range of the lattice's squares that the light may reach */

    /* The squares of that range that are not wholly dark. */
    struct lit_square {
        struct square_weights weights;
        uint16_t column, row; /* from the corner of `squares` */
    } * lit;
    size_t count, capacity;

    uint64_t shadows_key, weights_key; /* hashes of the inputs to `shadows` and to `lit` */
};

void light_patch_finish(struct light_patch *patch);
size_t light_patch_bytes(const struct light_patch *patch);

/* Computes the patch within a range of the squares of a lattice with this step. `version` changes
 * whenever the blockers may have. False without memory. */
bool light_patch_update(struct light_patch *patch, const struct light_source *source,
                        const struct light_blockers *blockers, uint64_t version, struct box squares,
                        double step);

/* Falls smoothly from 1 at a light to 0 at its radius. `share2` is (distance / radius)^2. */
static inline float light_falloff(float share2) {
    float left = greater(1 - share2, 0);
    return left * left;
}

/* 1 / radius^2. It is kept finite, so a light of radius 0 needs no case of its own. */
static inline float per_radius2(const struct light_source *source) {
    return 1 / greater((float)(source->radius * source->radius), 1e-12F);
}

/* The signed distance along one axis from a light to the nearest part of a span. `middle` is the
 * offset of the span's middle from the light, and `half` is half its length. */
static inline float gap_to(float middle, float half) {
    return middle - lesser(greater(middle, -half), half);
}

static inline uint16_t channel_of(uint32_t color, int channel) {
    return color >> 8 * channel & 0xff;
}
