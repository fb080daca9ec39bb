/* How a palette tile is drawn: an outlined diamond, with shaded sides where it is raised and shaded
 * far walls where it is sunken. Everything is given column by column, as stripes of one colour. */
#pragma once

#include "iso/facet.h"
#include "map/tileset.h"

struct ground_colors {
    uint32_t top, outline;
    uint32_t sides[2]; /* in the left and the right half of the tile */
};

/* Light comes from the left. Level ground has exactly the tile's colour. */
struct ground_colors ground_colors(isobake_grid grid, const struct tile *tile, struct facet facet);

/* The look on level ground. Null without memory. */
struct look *ground_look(isobake_grid grid, const struct tile *tile);

/* These are for any slope, and measure from the anchor. The first may err on the large side. */
struct extent ground_extent(isobake_grid grid, const struct tile *tile, struct facet facet);
bool ground_has_ink_in(isobake_grid grid, const struct tile *tile, struct facet facet,
                       struct box box);
