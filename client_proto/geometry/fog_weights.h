/* How bright the fog leaves each point of the light's lattice (light_lattice.h). It is kept until
 * cells in view change. */
#pragma once

#include "geometry/light_lattice.h"
#include "geometry/lighting.h"

/* Zero it to start. */
struct fog_weights {
    struct square_weights *squares; /* row by row */
    size_t capacity;
    uint64_t key; /* a hash of the inputs, to tell when `squares` is out of date */
};

void fog_weights_finish(struct fog_weights *weights);

/* Computes the weights for a range of the lattice's squares. `fog` may be null. False without
 * memory. */
bool fog_weights_update(struct fog_weights *weights, const isobake_fog *fog,
                        const struct light_lattice *lattice, struct box squares);
