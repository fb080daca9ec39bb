#include "engine/map/tile_animation.h"

#include "base/hash.h"
#include "base/list.h"

#include <stdlib.h>

uint32_t animation_clock_frame(const struct animation_clock *clock, int64_t time_ms) {
    int64_t period = clock->ends_ms[clock->frame_count - 1];
    if (period <= 0)
        return 0;
    /* As in Tiled, a frame still shows at the moment at which its duration is up. */
    time_ms -= time_ms > 0;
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

static struct art *include(struct tile_animation *animation, isobake_grid grid, struct art *art) {
    struct extent extent = art_extent(art, grid);
    extent_add(&animation->extent, &extent);
    animation->hash = hash_with(animation->hash, art->hash);
    return art_ref(art);
}

struct tile_animation *tile_animation_create(isobake_grid grid, struct art *const *frames,
                                             const struct animation_clock *clock,
                                             struct art *backdrop) {
    uint32_t count = clock ? clock->frame_count : 1;
    struct tile_animation *animation = calloc(1, sizeof *animation + count * sizeof(struct art *));
    if (!animation)
        return NULL;
    animation->clock = clock;
    animation->hash = clock ? clock->hash : 0;
    animation->frame_count = count;
    for (uint32_t i = 0; i < count; i++)
        animation->frames[i] = include(animation, grid, frames[i]);
    if (backdrop)
        animation->backdrop = include(animation, grid, backdrop);
    return animation;
}

struct shared_art {
    struct shared_item item;
    struct art *art;
};

static void shared_art_unref(struct shared_art *shared) {
    if (!shared || !shared_item_unref(&shared->item))
        return;
    art_unref(shared->art);
    free(shared);
}

/* Without memory, the art is simply not shared. */
static struct shared_art *share_frame(struct shared_set *set, struct art **frame) {
    struct shared_art *own = malloc(sizeof *own);
    if (!own)
        return NULL;
    *own = (struct shared_art){{.references = 1}, art_ref(*frame)};
    uint64_t key = own->art->hash & ~UINT64_C(1); /* images have odd keys */
    struct shared_item *item = shared_set_offer(set, &own->item, key, own->art->bytes);
    if (!item)
        return own;
    struct shared_art *known = container_of(item, struct shared_art, item);
    shared_art_unref(own);
    /* The animation's extent must stay true, even if a hash collides. */
    if (box_encloses(art_box(*frame), art_box(known->art))) {
        art_unref(*frame);
        *frame = art_ref(known->art);
    }
    return known;
}

struct tile_animation *tile_animation_share(struct tile_animation *animation,
                                            struct shared_set *set) {
    if (!animation || !set)
        return animation;
    animation->shared = calloc(animation->frame_count, sizeof(struct shared_art *));
    for (uint32_t i = 0; animation->shared && i < animation->frame_count; i++)
        animation->shared[i] = share_frame(set, &animation->frames[i]);
    return animation;
}

void tile_animation_destroy(struct tile_animation *animation) {
    if (!animation)
        return;
    for (uint32_t i = 0; i < animation->frame_count; i++)
        art_unref(animation->frames[i]);
    for (uint32_t i = 0; animation->shared && i < animation->frame_count; i++)
        shared_art_unref(animation->shared[i]);
    free(animation->shared);
    tile_animation_destroy(animation->between_rows);
    art_unref(animation->backdrop);
    free(animation);
}

bool tile_animation_has_ink_in(const struct tile_animation *animation, struct box box) {
    for (uint32_t i = 0; i < animation->frame_count; i++)
        if (art_has_ink_in(animation->frames[i], box))
            return true;
    return animation->backdrop && art_has_ink_in(animation->backdrop, box);
}
