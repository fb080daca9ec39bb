#include "engine/raster/sprite_bins.h"

enum { ENTRIES_FOR_A_SPRITE = 16, SPARE_ENTRIES = 1 << 15 };

/* The columns and rows of the bins that a box reaches. */
static struct box bins_of(const struct sprite_bins *bins, struct box box) {
    box = box_moved(box_intersection(box, bins->area), -bins->area.x0, -bins->area.y0);
    if (box_is_empty(box))
        return (struct box){0};
    return (struct box){box.x0 >> bins->shift_x, box.y0 >> bins->shift_y,
                        ((box.x1 - 1) >> bins->shift_x) + 1, ((box.y1 - 1) >> bins->shift_y) + 1};
}

void sprite_bins_plan(struct sprite_bins *bins, struct sprite_span sprites, struct box area,
                      int shift_x, int shift_y) {
    do {
        *bins = (struct sprite_bins){sprites, area, shift_x++, .shift_y = shift_y++};
        for (size_t i = 0; i < sprites.count; i++)
            bins->entry_count += box_area(bins_of(bins, sprites.items[i]->box));
    } while (bins->entry_count > sprites.count * ENTRIES_FOR_A_SPRITE + SPARE_ENTRIES);
    bins->columns = (size_t)bins_of(bins, area).x1;
    bins->count = bins->entry_count ? box_area(bins_of(bins, area)) : 0;
}

/* A counting sort. The counts go two places up, so that filling moves each start into place. */
void sprite_bins_fill(struct sprite_bins *bins) {
    struct sprite_span sprites = bins->all;
    uint32_t *starts = memset(bins->starts, 0, (bins->count + 2) * sizeof *starts);
    for (int filling = 0; filling < 2; filling++) {
        for (size_t i = 0; i < sprites.count; i++) {
            struct box reach = bins_of(bins, sprites.items[i]->box);
            for (size_t y = (size_t)reach.y0; y < (size_t)reach.y1; y++) {
                for (size_t x = (size_t)reach.x0; x < (size_t)reach.x1; x++) {
                    if (filling)
                        bins->entries[starts[y * bins->columns + x + 1]++] = sprites.items[i];
                    else
                        starts[y * bins->columns + x + 2]++;
                }
            }
        }
        for (size_t bin = 2; !filling && bin < bins->count + 2; bin++)
            starts[bin] += starts[bin - 1];
    }
}
