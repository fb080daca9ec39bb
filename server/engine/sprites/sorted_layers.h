/* The layers of a map that are sorted with the sprites instead of being baked.
 *
 * Their objects never change, and are indexed once. Their tiles need no index of their own: the
 * map's tree of blocks already is one, and each version of the map has its own. */
#pragma once

#include "engine/map/draw_params.h"
#include "engine/sprites/box_index.h"
#include "engine/sprites/sprite.h"

struct scenery_object {
    uint32_t layer, decal;
};

/* Zero is a map with no sorted layer. */
struct scenery {
    struct label *names; /* those that it was built with */
    struct layer_set layers;
    size_t layer_count;
    struct scenery_object *objects; /* by key, which is the order of the map's file */
    size_t object_count;
    struct index *index; /* null without objects */
};

/* Adds to a list of names, each of which ends in a NUL. Null is an empty list. */
bool layer_names_add(struct label **names, struct text name, struct fault *fault);

bool plan_has_layer(const struct plan *plan, struct text name);

/* Fills a zeroed scenery with the layers and groups that are named or whose `sorted` property is
 * true, and indexes their objects. It may take long. Finish the scenery even if it fails. */
bool scenery_build(struct scenery *scenery, const struct plan *plan, struct label *names,
                   struct fault *fault);
void scenery_finish(struct scenery *scenery);

size_t scenery_bytes(const struct scenery *scenery);

/* The footprint of a tile that lies at `tile`, and of an object, as a rectangle of the grid. */
isobake_rect scenery_tile_footprint(const struct plan *plan, uint32_t cell, isobake_tile tile);
isobake_rect scenery_object_footprint(const struct plan *plan, const struct decal *decal);
