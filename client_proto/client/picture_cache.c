#include "client/picture_cache.h"

#include "base/array.h"

#include <stdlib.h>

enum { DEFAULT_BUDGET = 64 << 20 };

struct cached_picture {
    isobake_picture picture;
    uint64_t stamp; /* out of the callbacks' reach, as is `cost` */
    size_t cost;
    uint64_t last_round;
    size_t room;
    _Alignas(max_align_t) uint8_t copy[];
};

void picture_cache_init(struct picture_cache *cache, const isobake_options *options) {
    *cache = (struct picture_cache){
        .upload = options->upload,
        .release = options->release,
        .context = options->context,
        .budget = options->cache_bytes ? options->cache_bytes : DEFAULT_BUDGET,
    };
}

static void make_spare(struct picture_cache *cache, struct cached_picture *held) {
    free(cache->spare);
    cache->spare = held;
}

static void evict(struct picture_cache *cache, size_t index) {
    struct cached_picture **slot = &cache->pictures[index], *held = *slot;
    memmove(slot, slot + 1, (--cache->count - index) * sizeof *slot);
    cache->bytes -= held->cost;
    if (cache->release)
        cache->release(cache->context, &held->picture);
    make_spare(cache, held);
}

void picture_cache_finish(struct picture_cache *cache) {
    while (cache->count)
        evict(cache, cache->count - 1);
    free(cache->spare);
    free(cache->pictures);
}

void picture_cache_put_stamps(const struct picture_cache *cache, struct wire_writer *writer,
                              const char *key) {
    wire_open_array(writer, key);
    for (size_t i = 0; i < cache->count; i++)
        wire_put_int(writer, NULL, (int64_t)cache->pictures[i]->stamp);
    wire_close(writer);
}

void picture_cache_begin(struct picture_cache *cache) {
    cache->round++;
}

/* Where the stamp is, or belongs. */
static size_t position_of(const struct picture_cache *cache, uint64_t stamp) {
    size_t low = 0, high = cache->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (cache->pictures[middle]->stamp < stamp)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const isobake_picture *picture_cache_use(struct picture_cache *cache, uint64_t stamp) {
    size_t at = position_of(cache, stamp);
    if (at == cache->count || cache->pictures[at]->stamp != stamp)
        return NULL;
    cache->pictures[at]->last_round = cache->round;
    return &cache->pictures[at]->picture;
}

static bool evict_oldest(struct picture_cache *cache) {
    size_t oldest = cache->count;
    uint64_t round = cache->round;
    for (size_t i = 0; i < cache->count; i++) {
        if (cache->pictures[i]->last_round < round) {
            round = cache->pictures[i]->last_round;
            oldest = i;
        }
    }
    if (oldest == cache->count)
        return false;
    evict(cache, oldest);
    return true;
}

static void make_room(struct picture_cache *cache, size_t bytes, size_t count) {
    while ((cache->bytes + bytes > cache->budget ||
            cache->count + count > PICTURE_CACHE_MAX_PICTURES) &&
           evict_oldest(cache))
        continue;
}

static struct cached_picture *take_memory(struct picture_cache *cache, size_t room) {
    struct cached_picture *held = cache->spare;
    if (held && held->room >= room) {
        cache->spare = NULL;
        return held;
    }
    held = malloc(sizeof *held + room);
    if (held)
        held->room = room;
    return held;
}

static bool take_pixels(struct picture_cache *cache, struct cached_picture *held) {
    isobake_picture *picture = &held->picture;
    if (!cache->upload) {
        picture->pixels = memcpy(held->copy, picture->pixels, picture->pixels_size);
        return true;
    }
    bool uploaded = cache->upload(cache->context, picture);
    picture->pixels = NULL;
    picture->pixels_size = 0;
    return uploaded;
}

const isobake_picture *picture_cache_add(struct picture_cache *cache,
                                         const isobake_picture *picture, struct fault *fault) {
    size_t cost = (size_t)picture->w * picture->h * 4;
    make_room(cache, cost, 1);
    struct cached_picture *held = NULL;
    if (ARRAY_RESERVE(cache->pictures, cache->capacity, cache->count + 1))
        held = take_memory(cache, cache->upload ? 0 : picture->pixels_size);
    if (!held) {
        fail_no_memory(fault);
        return NULL;
    }
    *held = (struct cached_picture){*picture, picture->stamp, cost, cache->round, held->room};
    if (!take_pixels(cache, held)) {
        make_spare(cache, held);
        fault_set(fault, ISOBAKE_FAILED, "the game's upload function refused a picture");
        return NULL;
    }
    size_t at = position_of(cache, held->stamp);
    struct cached_picture **slot = &cache->pictures[at];
    memmove(slot + 1, slot, (cache->count++ - at) * sizeof *slot);
    *slot = held;
    cache->bytes += cost;
    return &held->picture;
}

void picture_cache_end(struct picture_cache *cache) {
    make_room(cache, 0, 0);
}
