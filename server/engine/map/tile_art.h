/* The art of a tile that shows an image, in a layer's cell. */
#pragma once

#include "engine/map/tileset.h"

/* Reads the images that it needs, and counts the art in the set. The cell's tile must exist. */
struct tile_animation *tile_art_create(struct tileset *set, uint32_t cell, struct fault *fault);
