/* How bright the fog leaves each point of the lattice. It is kept until cells in view change. */
#pragma once

#include "geometry/light_lattice.h"
#include "geometry/lighting.h"

/* Zero it to start. */
struct fog_weights {
    struct square_weights *squares; /* row by row */
    size_t capacity;
    uint64_t key; /* of all that they were made from */
};

void fog_weights_finish(struct fog_weights *weights);

/* For `squares` of the lattice. `fog` may be null. False without memory. */
bool fog_weights_update(struct fog_weights *weights, const isobake_fog *fog,
                        const struct light_lattice *lattice, struct box squares);
