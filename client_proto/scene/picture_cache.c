#include "scene/picture_cache.h"

#include "base/array.h"
#include "scene/ink_mask.h"

#include <stdlib.h>

enum { DEFAULT_BUDGET = 64 << 20, DEFAULT_PAGE_SIDE = 2048 };

void picture_cache_init(struct picture_cache *cache, const isobake_options *options) {
    int32_t side = options->page_side ? options->page_side : DEFAULT_PAGE_SIDE;
    *cache = (struct picture_cache){
        .callbacks = {options->upload, options->upload_part, options->release, options->context},
        .atlas = {&cache->callbacks, .side = options->quads ? side : 0},
        .budget = options->cache_bytes ? options->cache_bytes : DEFAULT_BUDGET,
    };
}

static void make_spare(struct picture_cache *cache, struct cached_part *part) {
    free(cache->spare);
    cache->spare = part;
}

static void evict(struct picture_cache *cache, size_t index) {
    struct cached_part **slot = &cache->parts[index], *part = *slot;
    memmove(slot, slot + 1, (--cache->count - index) * sizeof *slot);
    cache->bytes -= part->cost;
    if (part->slot.page)
        atlas_give_back(&cache->atlas, part->slot);
    else if (part->kind == PART_PICTURE && cache->callbacks.release)
        cache->callbacks.release(cache->callbacks.context, &part->own);
    make_spare(cache, part);
}

void picture_cache_finish(struct picture_cache *cache) {
    while (cache->count)
        evict(cache, cache->count - 1);
    atlas_finish(&cache->atlas);
    free(cache->spare);
    free(cache->parts);
}

void picture_cache_begin(struct picture_cache *cache) {
    cache->round++;
}

/* Where the stamp is, or belongs. */
static size_t position_of(const struct picture_cache *cache, uint64_t stamp) {
    size_t low = 0, high = cache->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (cache->parts[middle]->stamp < stamp)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct cached_part *picture_cache_touch(struct picture_cache *cache, uint64_t stamp) {
    size_t at = position_of(cache, stamp);
    if (at == cache->count || cache->parts[at]->stamp != stamp)
        return NULL;
    cache->parts[at]->last_round = cache->round;
    return cache->parts[at];
}

struct cached_part *picture_cache_find(struct picture_cache *cache, uint64_t stamp,
                                       enum part_kind kind) {
    struct cached_part *part = picture_cache_touch(cache, stamp);
    return part && part->kind == kind ? part : NULL;
}

const isobake_picture *picture_cache_use(struct picture_cache *cache, uint64_t stamp) {
    const struct cached_part *part = picture_cache_find(cache, stamp, PART_PICTURE);
    return part ? part->picture : NULL;
}

static bool evict_oldest(struct picture_cache *cache) {
    size_t oldest = cache->count;
    uint64_t round = cache->round;
    for (size_t i = 0; i < cache->count; i++) {
        if (cache->parts[i]->last_round < round) {
            round = cache->parts[i]->last_round;
            oldest = i;
        }
    }
    if (oldest == cache->count)
        return false;
    evict(cache, oldest);
    return true;
}

static bool fits_budget(const struct picture_cache *cache, size_t bytes) {
    return cache->bytes + cache->atlas.bytes + bytes <= cache->budget;
}

static void make_room(struct picture_cache *cache, size_t bytes, size_t count) {
    while ((!fits_budget(cache, bytes) || cache->count + count > PICTURE_CACHE_MAX_PICTURES) &&
           evict_oldest(cache))
        continue;
}

void picture_cache_end(struct picture_cache *cache) {
    make_room(cache, 0, 0);
}

static struct cached_part *take_memory(struct picture_cache *cache, size_t room) {
    struct cached_part *part = cache->spare;
    if (part && part->room >= room && part->room <= 2 * room) {
        cache->spare = NULL;
        return part;
    }
    part = malloc(sizeof *part + room);
    if (part)
        part->room = room;
    return part;
}

/* A part that is not listed yet, though there is room for it. */
static struct cached_part *new_part(struct picture_cache *cache, uint64_t stamp, size_t room,
                                    size_t cost, struct fault *fault) {
    if (picture_cache_touch(cache, stamp)) {
        fault_set(fault, ISOBAKE_BAD_REQUEST, "two different things have the same stamp");
        return NULL;
    }
    make_room(cache, cost, 1);
    struct cached_part *part = NULL;
    if (ARRAY_RESERVE(cache->parts, cache->capacity, cache->count + 1))
        part = take_memory(cache, room);
    if (part)
        *part = (struct cached_part){
            .stamp = stamp, .last_round = cache->round, .cost = cost, .room = part->room};
    else
        fail_no_memory(fault);
    return part;
}

static struct cached_part *insert(struct picture_cache *cache, struct cached_part *part) {
    size_t at = position_of(cache, part->stamp);
    struct cached_part **slot = &cache->parts[at];
    memmove(slot + 1, slot, (cache->count++ - at) * sizeof *slot);
    cache->bytes += part->cost;
    cache->bytes_added +=
        sizeof *part + part->cost + (uint64_t)part->slot.area.w * (uint64_t)part->slot.area.h * 4;
    return *slot = part;
}

static bool put_on_page(struct picture_cache *cache, struct cached_part *part,
                        const isobake_picture *picture, struct fault *fault) {
    struct atlas *atlas = &cache->atlas;
    int32_t w = picture->w, h = picture->h;
    if (picture->format != ISOBAKE_RGBA)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "quads need raw pixels");
    while (!atlas_find_room(atlas, w, h, &part->slot))
        if ((fits_budget(cache, atlas_page_bytes(atlas, w, h) + part->cost) ||
             !evict_oldest(cache)) &&
            !atlas_add_page(atlas, w, h, fault))
            return false;
    if (!atlas_fill(atlas, part->slot, (struct pixel_rows){picture->pixels, w, h, (size_t)w},
                    part->stamp, &part->area, fault)) {
        atlas_give_back(atlas, part->slot);
        return false;
    }
    const isobake_picture *page = part->picture = atlas_page_picture(part->slot.page);
    part->u0 = (float)part->area.x / (float)page->w;
    part->v0 = (float)part->area.y / (float)page->h;
    part->u1 = (float)(part->area.x + w) / (float)page->w;
    part->v1 = (float)(part->area.y + h) / (float)page->h;
    return true;
}

static bool keep_whole(struct picture_cache *cache, struct cached_part *part,
                       const isobake_picture *picture, struct fault *fault) {
    part->own = *picture;
    part->picture = &part->own;
    part->area = (isobake_area){0, 0, picture->w, picture->h};
    if (!cache->callbacks.upload) {
        part->own.pixels = memcpy(part->data, picture->pixels, picture->pixels_size);
        return true;
    }
    bool uploaded = cache->callbacks.upload(cache->callbacks.context, &part->own);
    part->own.pixels = NULL;
    part->own.pixels_size = 0;
    return uploaded || FAIL(fault, ISOBAKE_FAILED, "the game's upload function refused a picture");
}

static struct cached_part *add_picture(struct picture_cache *cache, const isobake_picture *picture,
                                       size_t mask_bytes, struct fault *fault) {
    bool has_pages = cache->atlas.side;
    size_t copy_bytes = has_pages || cache->callbacks.upload ? 0 : picture->pixels_size;
    size_t cost = mask_bytes + (has_pages ? 0 : (size_t)picture->w * (size_t)picture->h * 4);
    struct cached_part *part =
        new_part(cache, picture->stamp, copy_bytes + mask_bytes, cost, fault);
    if (!part)
        return NULL;
    part->mask = mask_bytes ? part->data + copy_bytes : NULL;
    if ((has_pages ? put_on_page : keep_whole)(cache, part, picture, fault))
        return insert(cache, part);
    make_spare(cache, part);
    return NULL;
}

const isobake_picture *picture_cache_add(struct picture_cache *cache,
                                         const isobake_picture *picture, struct fault *fault) {
    const struct cached_part *part = add_picture(cache, picture, 0, fault);
    return part ? part->picture : NULL;
}

struct cached_part *picture_cache_add_image(struct picture_cache *cache,
                                            const isobake_picture *picture, const void *mask,
                                            struct fault *fault) {
    bool is_raw = picture->format == ISOBAKE_RGBA;
    size_t mask_bytes = mask || is_raw ? ink_mask_bytes(picture->w, picture->h) : 0;
    struct cached_part *part = add_picture(cache, picture, mask_bytes, fault);
    if (part && mask)
        memcpy(part->mask, mask, mask_bytes);
    else if (part && is_raw)
        ink_mask_fill(part->mask, picture->pixels, picture->w, picture->h, (size_t)picture->w);
    return part;
}

struct cached_part *picture_cache_add_data(struct picture_cache *cache, uint64_t stamp,
                                           enum part_kind kind, size_t size, struct fault *fault) {
    struct cached_part *part = new_part(cache, stamp, size, size, fault);
    if (!part)
        return NULL;
    part->kind = kind;
    return insert(cache, part);
}

void picture_cache_remove(struct picture_cache *cache, const struct cached_part *part) {
    evict(cache, position_of(cache, part->stamp));
}
