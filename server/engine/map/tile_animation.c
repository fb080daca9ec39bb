#include "engine/map/tile_animation.h"

#include "base/hash.h"

#include <stdlib.h>

uint32_t clock_frame(const struct clock *clock, int64_t time_ms) {
    int64_t period = clock->ends_ms[clock->frame_count - 1];
    if (period <= 0)
        return 0;
    int64_t phase = time_ms - floor_div(time_ms, period) * period;
    uint32_t low = 0, high = clock->frame_count - 1;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (clock->ends_ms[middle] > phase)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static struct art *include(struct look *look, isobake_grid grid, struct art *art) {
    struct extent extent = art_extent(art, grid);
    extent_add(&look->extent, &extent);
    look->hash = hash_with(look->hash, art->hash);
    return art_ref(art);
}

struct look *look_create(isobake_grid grid, struct art *const *frames, const struct clock *clock,
                         struct art *backdrop) {
    uint32_t count = clock ? clock->frame_count : 1;
    struct look *look = calloc(1, sizeof *look + count * sizeof(struct art *));
    if (!look)
        return NULL;
    look->clock = clock;
    look->hash = clock ? clock->hash : 0;
    look->frame_count = count;
    for (uint32_t i = 0; i < count; i++)
        look->frames[i] = include(look, grid, frames[i]);
    if (backdrop)
        look->backdrop = include(look, grid, backdrop);
    return look;
}

void look_destroy(struct look *look) {
    if (!look)
        return;
    for (uint32_t i = 0; i < look->frame_count; i++)
        art_unref(look->frames[i]);
    art_unref(look->backdrop);
    free(look);
}

bool look_has_ink_in(const struct look *look, struct box box) {
    for (uint32_t i = 0; i < look->frame_count; i++)
        if (art_has_ink_in(look->frames[i], box))
            return true;
    return look->backdrop && art_has_ink_in(look->backdrop, box);
}
