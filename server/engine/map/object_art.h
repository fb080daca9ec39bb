/* The art of tile objects, which equal objects share. */
#pragma once

#include "engine/map/map_def.h"

enum {
    MAP_MAX_ART_PIXELS = BUDGET(28), /* of image layers and tile objects */
    MAP_MAX_FRAMES = 4096,           /* of an animation */
};

/* The art that is known during one load or one edit, so that equal objects share it. Zero is an
 * empty one. */
struct object_art_set {
    void *tree;
    size_t pixels;
    bool has_snapped; /* an object was moved to a whole pixel, to save memory */
};

void object_art_set_finish(struct object_art_set *set);

/* Counts art that is about to be made against the limit. */
bool object_art_set_charge(struct object_art_set *set, int64_t w, int64_t h, struct fault *fault);

/* Adds art that exists already, for new objects to share. False without memory. */
bool object_art_set_add(struct object_art_set *set, struct object_art *art);

/* Gives a visible tile object its position, and art that is counted but not yet painted. That way a
 * map with too much art is refused before any is painted. Its tile must exist. */
bool plan_object(struct object_art_set *set, const struct map_def *def, const struct layer *layer,
                 struct map_object *object, struct fault *fault);

/* Paints the art, unless it is painted already. */
bool object_art_paint(struct object_art *art, struct map_def *def, struct fault *fault);

/* From a tile object's position to the bottom centre of its box, in pixels. */
isobake_point object_foot_on_screen(const struct map_def *def, const struct map_object *object);

/* Takes the pixels of the image of an object's tile to the screen, from the object's position. */
struct affine object_image_to_screen(const struct map_def *def, const struct map_object *object);

/* What a cell's flags do to an image, about its centre. */
static inline struct affine affine_of_flips(uint32_t cell) {
    struct affine flips = affine_scaling(cell & CELL_FLIP_X ? -1 : 1, cell & CELL_FLIP_Y ? -1 : 1);
    return cell & CELL_TRANSPOSE ? (struct affine){flips.y_axis, flips.x_axis, flips.origin}
                                 : flips;
}
