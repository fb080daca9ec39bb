/* The slow twin of the baker: every cell of a finite map, in order, a pixel at a time, with no
 * culling, masks or SIMD. */
#pragma once

#include "engine/map/draw_params.h"

/* The tile layers' picture in a box of the world, for the caller to finish. */
struct image plain_render(const struct map *map, struct box box);

/* Fails at the first pixel in which they differ. */
void assert_same_picture(const struct image *actual, const struct image *expected);

/* A map of one layer with random tiles of the palette's first `kinds`, some of them empty, on hills
 * of up to `relief` pixels. */
struct random;
struct palette;
struct map *random_palette_map(struct random *random, int width, int height,
                               const struct palette *palette, int kinds, int relief);
