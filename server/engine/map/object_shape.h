/* Where objects and the collision shapes of tiles lie on the grid. Any thread. */
#pragma once

#include "engine/map/map_def.h"

/* The layer's offset and its groups', in tiles. */
isobake_point layer_offset_on_grid(const struct map_def *def, const struct layer *layer);

/* Takes the pixels in which a layer stores its objects to the grid, with the layer's offset. */
struct affine layer_pixels_to_grid(const struct map_def *def, const struct layer *layer);

/* Takes a distance in those pixels to one on the screen, where Tiled turns things. */
struct affine object_pixels_to_screen(const struct map_def *def);

/* The shape of one of the layer's objects. That of a tile object is just its position. */
struct grid_shape shape_on_layer(const struct map_def *def, const struct layer *layer,
                                 const struct shape *shape);

/* Collision shape `index` of tileset_find(cell)->shapes, with the cell's flips and the tileset's
 * offset, for a cell whose top corner is at `corner` of the grid. */
struct grid_shape shape_of_tile(const struct map_def *def, uint32_t cell, size_t index,
                                isobake_point corner);

/* The same for the tile that an object shows, stretched and turned with it. */
struct grid_shape shape_of_tile_object(const struct map_def *def, const struct layer *layer,
                                       const struct map_object *object, size_t index);

/* For a point beyond the grid's limit, the tile at that limit. */
isobake_tile tile_holding(isobake_point point);

/* The cell that a tile object stands on: the one behind the bottom centre of its box, however its
 * tileset aligns it. `position` is the object's, on the grid. */
isobake_tile tile_object_cell(const struct map_def *def, const struct map_object *object,
                              isobake_point position);

/* An object's class, or else its tile's. Never null. */
const char *object_class(const struct map_def *def, const struct map_object *object);
