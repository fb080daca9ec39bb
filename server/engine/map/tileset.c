#include "engine/map/tileset.h"

#include "base/array.h"
#include "base/hash.h"
#include "engine/map/palette_art.h"
#include "engine/map/tile_art.h"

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
    while (set->images) {
        struct source_image *source = set->images;
        set->images = source->next;
        shared_image_unref(source->pixels);
        encoded_image_unref(source->encoded);
        free(source);
    }
    while (set->clocks) {
        struct animation_clock *clock = set->clocks;
        set->clocks = clock->next;
        free(clock);
    }
    free(set->tiles);
    shared_set_unref(set->shared);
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

static struct tile_animation *palette_animation(struct tileset *set, const struct tile *tile,
                                                struct fault *fault) {
    struct tile_animation *animation = palette_art_create(set->grid, tile);
    if (!animation)
        fail_no_memory(fault);
    else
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
        tile->color ? palette_animation(set, tile, fault) : tile_art_create(set, cell, fault);
    if (!animation)
        return NULL;
    if (atomic_compare_exchange_strong(slot, &published, animation))
        return animation;
    tile_animation_destroy(animation); /* another thread was quicker */
    return published;
}
