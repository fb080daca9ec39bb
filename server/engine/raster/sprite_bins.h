/* Sprites listed by the parts of a picture that they reach, so that painting one part does not look
 * at them all. */
#pragma once

#include "engine/raster/screen_sprite.h"

/* From back to front. */
struct sprite_span {
    const struct screen_sprite **items;
    size_t count;
};

/* Zero is an empty one. */
struct sprite_bins {
    struct sprite_span all;
    struct box area;
    int shift_x, shift_y; /* a bin's sides are these powers of two */
    size_t columns, count, entry_count;
    uint32_t *starts; /* count + 2 of them */
    const struct screen_sprite **entries;
};

/* Sets all but the two arrays, which the caller then provides for sprite_bins_fill(). A bin is at
 * least 2^shift_x by 2^shift_y, and larger where the sprites are large. */
void sprite_bins_plan(struct sprite_bins *bins, struct sprite_span sprites, struct box area,
                      int shift_x, int shift_y);
void sprite_bins_fill(struct sprite_bins *bins);

/* Those that may reach the bin that holds a pixel of the area. */
static inline struct sprite_span sprite_bins_at(const struct sprite_bins *bins, int64_t x,
                                                int64_t y) {
    if (!bins->entry_count)
        return (struct sprite_span){0};
    size_t bin = (size_t)((y - bins->area.y0) >> bins->shift_y) * bins->columns +
                 (size_t)((x - bins->area.x0) >> bins->shift_x);
    return (struct sprite_span){bins->entries + bins->starts[bin],
                                bins->starts[bin + 1] - bins->starts[bin]};
}
