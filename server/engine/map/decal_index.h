/* Finds the decals of a layer that can touch a box, in paint order, in a time that depends on how
 * many it finds, and not on the size of the layer. It is immutable, so any thread may search it. */
#pragma once

#include "geometry/box.h"

#include <stddef.h>

struct decal_index;

/* Indexes the numbers below `count` by the boxes that `box_of` gives them. Null without memory. */
struct decal_index *decal_index_create(size_t count,
                                       struct box (*box_of)(const void *decals, size_t number),
                                       const void *decals);
void decal_index_destroy(struct decal_index *index);

/* The rest take null as an empty index. */

struct box decal_index_bounds(const struct decal_index *index);
size_t decal_index_bytes(const struct decal_index *index);

/* Visits, in rising order, every number whose box meets `box`, and some that only come close. It
 * allocates nothing. */
void decal_index_search(const struct decal_index *index, struct box box,
                        void (*visit)(size_t number, void *context), void *context);
