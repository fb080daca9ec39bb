/* The layers of a map that are sorted with the sprites instead of being baked.
 *
 * Their objects are indexed anew when they change. Their tiles need no index of their own: the
 * map's tree of blocks already is one, and each version of the map has its own. */
#pragma once

#include "engine/map/draw_params.h"
#include "engine/map/placement.h"
#include "engine/sprites/box_index.h"
#include "engine/sprites/sprite.h"

#include <isobake/footprint.h>

struct sorted_object {
    uint32_t layer, decal;
};

/* Zero is a map with no sorted layer. */
struct sorted_layers {
    struct shared_string *names; /* the layer names that it was built with */
    struct layer_set layers;
    size_t layer_count;
    struct sorted_object *objects; /* by key, which is the order of the map's file */
    size_t object_count;
    struct box_index *index; /* null without objects */
};

/* Adds to a list of names, each of which ends in a NUL. Null is an empty list. */
bool layer_names_add(struct shared_string **names, struct text name, struct fault *fault);

bool map_def_has_layer(const struct map_def *def, struct text name);

/* Fills a zeroed struct with the layers and groups that are named or whose `sorted` property is
 * true, and indexes their objects. It may take long. Finish the struct even if it fails. */
bool sorted_layers_build(struct sorted_layers *sorted_layers, const struct map *map,
                         struct shared_string *names, struct fault *fault);
void sorted_layers_finish(struct sorted_layers *sorted_layers);

size_t sorted_layers_bytes(const struct sorted_layers *sorted_layers);

/* The boxes by which a cell of a tile layer, and an object, are sorted. A layer that is moved up
 * the screen is a floor at that height. */
isobake_box sorted_tile_box(const struct map_def *def, size_t layer, const struct placed_art *cell);
isobake_box sorted_object_box(const struct map_def *def, size_t layer, const struct decal *decal);
