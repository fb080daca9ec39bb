#include "engine/map/tileset.h"

#include "base/array.h"
#include "base/hash.h"
#include "engine/map/palette_art.h"

#include <stdlib.h>

static void tile_destroy(struct tile *tile) {
    if (!tile)
        return;
    for (int flips = 0; flips < CELL_FLIPS; flips++)
        tile_animation_destroy(tile->animations[flips]);
    for (size_t i = 0; i < tile->shape_count; i++)
        object_unref(tile->shapes[i]);
    free(tile->shapes);
    free(tile->class_name);
    properties_finish(&tile->properties);
    free(tile->frame_ids);
    free(tile);
}

void tileset_finish(struct tileset *set) {
    for (size_t id = 0; id < set->capacity; id++)
        tile_destroy(set->tiles[id]);
    for (size_t i = 0; i < set->image_count; i++)
        image_finish(&set->images[i]);
    while (set->clocks) {
        struct animation_clock *clock = set->clocks;
        set->clocks = clock->next;
        free(clock);
    }
    free(set->tiles);
    free(set->images);
}

struct tile *tileset_add(struct tileset *set, uint32_t id, struct fault *fault) {
    if (id < 1 || id > TILESET_MAX_ID) {
        fault_set(fault, ISOBAKE_TOO_LARGE, "tile id %u is not from 1 to %d", id, TILESET_MAX_ID);
        return NULL;
    }
    struct tile *tile = calloc(1, sizeof *tile);
    if (!tile || !ARRAY_RESERVE(set->tiles, set->capacity, id + 1)) {
        free(tile);
        fail_no_memory(fault);
        return NULL;
    }
    tile->cost = 1;
    tile_destroy(set->tiles[id]);
    set->tiles[id] = tile;
    set->bytes += sizeof *tile;
    return tile;
}

bool tileset_adopt_image(struct tileset *set, struct image image, struct fault *fault) {
    if (!ARRAY_RESERVE(set->images, set->image_capacity, set->image_count + 1)) {
        image_finish(&image);
        return fail_no_memory(fault);
    }
    set->images[set->image_count++] = image;
    set->bytes += image.stride * (size_t)image.h * sizeof(uint32_t);
    return true;
}

const struct animation_clock *tileset_clock(struct tileset *set, const uint32_t *durations_ms,
                                            uint32_t frame_count) {
    uint64_t hash = hash_mix(frame_count);
    for (uint32_t i = 0; i < frame_count; i++)
        hash = hash_with(hash, durations_ms[i]);
    for (const struct animation_clock *known = set->clocks; known; known = known->next)
        if (known->hash == hash)
            return known;

    struct animation_clock *clock = malloc(sizeof *clock + frame_count * sizeof(int64_t));
    if (!clock)
        return NULL;
    *clock = (struct animation_clock){set->clocks, UINT64_C(1) << set->clock_count++ % 64, hash,
                                      frame_count};
    for (uint32_t i = 0; i < frame_count; i++)
        clock->ends_ms[i] = (i ? clock->ends_ms[i - 1] : 0) + durations_ms[i];
    set->clocks = clock;
    return clock;
}

/* The pixel of `from` that lies under the centre of pixel `at` of `to`. */
static int64_t nearest(int32_t at, int32_t to, int32_t from) {
    return (2 * (int64_t)at + 1) * from / (2 * (int64_t)to);
}

/* The tile's image, scaled, then transposed, then flipped, standing on its bottom left corner. */
static struct art *tile_art(const struct tile *tile, uint32_t cell) {
    const struct image *source = &tile->image;
    if (!source->w || !source->h)
        return art_create(&(struct image){0}, 0, 0);
    int32_t w = tile->draw_w ? tile->draw_w : source->w;
    int32_t h = tile->draw_h ? tile->draw_h : source->h;
    if (!(cell >> CELL_FLIP_SHIFT) && w == source->w && h == source->h)
        return art_create(source, tile->offset_x, tile->offset_y - h);

    bool transposed = cell & CELL_TRANSPOSE;
    struct image turned;
    if (!image_init(&turned, transposed ? h : w, transposed ? w : h))
        return NULL;
    for (int32_t y = 0; y < turned.h; y++) {
        for (int32_t x = 0; x < turned.w; x++) {
            int32_t u = cell & CELL_FLIP_X ? turned.w - 1 - x : x;
            int32_t v = cell & CELL_FLIP_Y ? turned.h - 1 - y : y;
            const uint32_t *row = image_row(source, nearest(transposed ? u : v, h, source->h));
            image_row(&turned, y)[x] = row[nearest(transposed ? v : u, w, source->w)];
        }
    }
    struct art *art = art_create(&turned, tile->offset_x, tile->offset_y - turned.h);
    image_finish(&turned);
    return art;
}

/* An animation may show one tile many times, which then share their art. */
static struct art *frame_art(struct tileset *set, const struct tile *tile, uint32_t cell,
                             struct art *const *earlier, uint32_t frame) {
    for (uint32_t i = 0; i < frame; i++)
        if (tile->frame_ids[i] == tile->frame_ids[frame])
            return art_ref(earlier[i]);
    const struct tile *shown = tile->clock ? tileset_find(set, tile->frame_ids[frame]) : NULL;
    struct art *art = tile_art(shown ? shown : tile, cell);
    if (art)
        set->bytes += art->bytes;
    return art;
}

static struct tile_animation *image_animation(struct tileset *set, const struct tile *tile,
                                              uint32_t cell) {
    uint32_t count = tile->clock ? tile->clock->frame_count : 1, made = 0;
    struct art **frames = calloc(count, sizeof(struct art *));
    if (!frames)
        return NULL;
    for (; made < count; made++) {
        frames[made] = frame_art(set, tile, cell, frames, made);
        if (!frames[made])
            break;
    }
    struct tile_animation *animation =
        made == count ? tile_animation_create(set->grid, frames, tile->clock, NULL) : NULL;
    for (uint32_t i = 0; i < made; i++)
        art_unref(frames[i]);
    free(frames);
    return animation;
}

static struct tile_animation *palette_animation(struct tileset *set, const struct tile *tile) {
    struct tile_animation *animation = palette_art_create(set->grid, tile);
    if (animation)
        set->bytes +=
            animation->frames[0]->bytes + (animation->backdrop ? animation->backdrop->bytes : 0);
    return animation;
}

const struct tile_animation *tileset_prepare(struct tileset *set, uint32_t cell,
                                             struct fault *fault) {
    struct tile *tile = tileset_find(set, cell);
    if (!tile) {
        fault_set(fault, ISOBAKE_BAD_REQUEST, "tile %u is in no palette or tileset of the map",
                  cell & CELL_ID_MASK);
        return NULL;
    }
    _Atomic(struct tile_animation *) *slot = &tile->animations[cell >> CELL_FLIP_SHIFT];
    struct tile_animation *published = atomic_load(slot);
    if (published)
        return published;

    struct tile_animation *animation =
        tile->color ? palette_animation(set, tile) : image_animation(set, tile, cell);
    if (!animation) {
        fail_no_memory(fault);
        return NULL;
    }
    if (atomic_compare_exchange_strong(slot, &published, animation))
        return animation;
    tile_animation_destroy(animation); /* another thread was quicker */
    return published;
}
