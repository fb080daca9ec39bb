/* All that there is to draw. */
#pragma once

#include "../layout.h"
#include "canvas.h"
#include "model.h"

/* ground.c */
void draw_ground(struct canvas *canvas, int frame);

/* Each of the rest adds solids to an empty model. `kind` counts from 0, as in layout.h. */
typedef void builder(struct model *model, int kind);

/* buildings.c */
builder build_wall, build_window, build_door, build_corner, build_roof, build_rock_wall;

/* bridge.c */
builder build_fence, build_walkway, build_far_rail, build_near_rail;

/* plants.c */
builder build_oak, build_pine, build_bush, build_flowers, build_reeds, build_lilies;

/* furniture.c */
builder build_boulder, build_grave, build_barrels, build_crates, build_table, build_bed, build_well,
    build_stall, build_pillar, build_bones;

/* objects.c */
builder build_chest, build_lamp, build_brazier, build_portal;
void add_flame(struct model *model, vec base, double size, int frame);

/* characters.c: `kind` is the pose. They face along x. */
builder build_hero, build_skeleton, build_slime;
