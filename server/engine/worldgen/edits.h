/* The edits to a generated map.
 *
 * The first write to a block copies the generated one into the map's tree, where it is edited like
 * any other. The copy keeps the generated block as its `origin`, and the edits are whatever differs
 * between the two. So they outlast the block cache, and an edit that is undone leaves no trace. */
#pragma once

#include "engine/map/placement.h"

/* Puts a block into a draft's tree, if it is not there yet. */
bool edits_prepare(struct map *draft, int32_t bx, int32_t by, struct fault *fault);

/* A hash of the edited tiles that have ink in a box of the world, or had before. 0 for none. */
uint64_t edits_with_ink_in(const struct map *map, struct box box);

/* A hash of the edited tiles in a rotated box. 0 for none. */
uint64_t edits_within(const struct map *map, struct box rotated);

struct tile_edit {
    int64_t across, down; /* x - y and x + y of the grid */
    bool has_cell, has_height;
    uint32_t cell;
    int32_t height; /* of the top corner, in pixels */
};

/* Visits the edits in a rotated box. Any two are always visited in the same order. */
void edits_visit(const struct map *map, struct box rotated,
                 void (*visit)(const struct tile_edit *edit, void *context), void *context);
