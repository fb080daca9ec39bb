#include "engine/sprites/sprite_set.h"

#include "base/array.h"
#include "base/hash.h"

#include <stdlib.h>
#include <xxhash.h>

enum { MIN_CAPACITY = 64 };

static int compare_texts(struct text a, struct text b) {
    if (a.size != b.size)
        return a.size < b.size ? -1 : 1;
    return a.size ? memcmp(a.bytes, b.bytes, a.size) : 0;
}

/* The slot of an id's sprite, or else the first free one on its way. */
static uint32_t *slot_of(const struct sprite_set *set, struct sprite_id id) {
    uint64_t seed = (uintptr_t)set->slots; /* so that no client can make its ids collide */
    size_t at = id.name.size ? XXH3_64bits_withSeed(id.name.bytes, id.name.size, seed)
                             : hash_with(seed, (uint64_t)id.number);
    for (uint32_t *vacant = NULL;; at++) {
        uint32_t *slot = &set->slots[at & set->slot_mask];
        if (!*slot)
            return vacant ? vacant : slot;
        const struct sprite *sprite = &set->sprites[*slot - 1];
        if (sprite->kind == SPRITE_NONE)
            vacant = vacant ? vacant : slot;
        else if (sprite->number == id.number &&
                 !compare_texts(shared_string_text(sprite->name), id.name))
            return slot;
    }
}

static struct sprite *sprite_in(const struct sprite_set *set, uint32_t slot) {
    return slot && set->sprites[slot - 1].kind != SPRITE_NONE ? &set->sprites[slot - 1] : NULL;
}

const struct sprite *sprite_set_find(const struct sprite_set *set, struct sprite_id id) {
    return set ? sprite_in(set, *slot_of(set, id)) : NULL;
}

static size_t name_bytes(const struct shared_string *name) {
    return name ? sizeof *name + name->size : 0;
}

static void locate(struct sprite_set *set, const struct sprite *sprite, const struct map_def *def) {
    box_index_set(set->index, (uint32_t)(sprite - set->sprites), sprite_reach(sprite, def));
}

void sprite_set_put(struct sprite_set *set, const struct sprite *sprite,
                    const struct map_def *def) {
    uint32_t *slot = slot_of(set, sprite_id(sprite));
    struct sprite *held = sprite_in(set, *slot);
    if (!held) {
        held = &set->sprites[set->used];
        held->name = shared_string_ref(sprite->name);
        *slot = (uint32_t)++set->used;
        set->count++;
        set->held_bytes += name_bytes(held->name);
    }
    struct shared_string *name = held->name;
    set->tile_count -= held->kind == SPRITE_TILE;
    set->tile_count += sprite->kind == SPRITE_TILE;
    *held = *sprite;
    held->name = name;
    locate(set, held, def);
}

void sprite_set_drop(struct sprite_set *set, struct sprite_id id) {
    struct sprite *sprite = sprite_in(set, *slot_of(set, id));
    if (!sprite)
        return;
    box_index_remove(set->index, (uint32_t)(sprite - set->sprites));
    set->count--;
    set->tile_count -= sprite->kind == SPRITE_TILE;
    set->held_bytes -= name_bytes(sprite->name);
    shared_string_unref(sprite->name);
    *sprite = (struct sprite){0};
}

/* Where the image of a name is, or belongs. */
static size_t image_position(const struct sprite_set *set, struct text name) {
    size_t low = 0, high = set->image_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (compare_texts(shared_string_text(set->images[middle]->name), name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const struct sprite_image *sprite_set_image(const struct sprite_set *set, struct text name) {
    if (!set)
        return NULL;
    size_t at = image_position(set, name);
    bool found =
        at < set->image_count && !compare_texts(shared_string_text(set->images[at]->name), name);
    return found ? set->images[at] : NULL;
}

const struct sprite *sprite_set_find_user(const struct sprite_set *set,
                                          const struct sprite_image *image) {
    for (size_t key = 0; key < set->used; key++)
        if (set->sprites[key].image == image)
            return &set->sprites[key];
    return NULL;
}

/* The registry counts the shared ones, once. */
static size_t image_bytes(const struct sprite_image *image) {
    return image->is_shared ? sizeof(struct sprite_image *) : sprite_image_bytes(image);
}

void sprite_set_drop_image(struct sprite_set *set, struct text name) {
    if (!sprite_set_image(set, name))
        return;
    size_t at = image_position(set, name);
    struct sprite_image **slot = &set->images[at];
    set->held_bytes -= image_bytes(*slot);
    sprite_image_unref(*slot);
    memmove(slot, slot + 1, (--set->image_count - at) * sizeof *slot);
}

bool sprite_set_put_image(struct sprite_set *set, struct sprite_image *image,
                          const struct map_def *def) {
    struct text name = shared_string_text(image->name);
    const struct sprite_image *former = sprite_set_image(set, name);
    if (!ARRAY_RESERVE(set->images, set->image_capacity, set->image_count + 1))
        return false;
    for (size_t key = 0; former && key < set->used; key++) {
        if (set->sprites[key].image == former) {
            set->sprites[key].image = image;
            locate(set, &set->sprites[key], def);
        }
    }
    sprite_set_drop_image(set, name);
    size_t at = image_position(set, name);
    struct sprite_image **slot = &set->images[at];
    memmove(slot + 1, slot, (set->image_count++ - at) * sizeof *slot);
    *slot = sprite_image_ref(image);
    set->held_bytes += image_bytes(image);
    return true;
}

static bool allocate(struct sprite_set *set, size_t wanted) {
    size_t slots = 1;
    set->capacity = wanted + wanted / 2 + MIN_CAPACITY;
    while (slots < set->capacity + set->capacity / 2)
        slots *= 2;
    atomic_init(&set->references, 1);
    set->slot_mask = slots - 1;
    set->slots = calloc(slots, sizeof *set->slots);
    set->sprites = calloc(set->capacity, sizeof *set->sprites);
    set->index = box_index_create();
    return set->slots && set->sprites && set->index && box_index_reserve(set->index, set->capacity);
}

static bool copy_sprite(struct sprite_set *copy, const struct sprite *sprite, struct map_def *def) {
    struct fault fault;
    /* A sprite whose tile or image the new map lacks stays, and draws nothing. */
    if (sprite->kind == SPRITE_TILE && !tileset_prepare(&def->tileset, sprite->cell, &fault) &&
        fault.status == ISOBAKE_NO_MEMORY)
        return false;
    if (sprite->kind != SPRITE_NONE)
        sprite_set_put(copy, sprite, def);
    return true;
}

struct sprite_set *sprite_set_copy(const struct sprite_set *set, bool with_sprites, size_t extra,
                                   struct map_def *def, struct fault *fault) {
    struct sprite_set *copy = calloc(1, sizeof *copy);
    bool ok = copy && allocate(copy, (with_sprites ? sprite_set_count(set) : 0) + extra);
    for (size_t i = 0; ok && set && i < set->image_count; i++)
        ok = sprite_set_put_image(copy, set->images[i], def);
    for (size_t key = 0; ok && set && with_sprites && key < set->used; key++)
        ok = copy_sprite(copy, &set->sprites[key], def);
    if (ok)
        return copy;
    sprite_set_unref(copy);
    fail_no_memory(fault);
    return NULL;
}

struct sprite_set *sprite_set_ref(struct sprite_set *set) {
    if (set)
        atomic_fetch_add(&set->references, 1);
    return set;
}

void sprite_set_unref(struct sprite_set *set) {
    if (!set || atomic_fetch_sub(&set->references, 1) != 1)
        return;
    for (size_t key = 0; key < set->used; key++)
        shared_string_unref(set->sprites[key].name);
    for (size_t i = 0; i < set->image_count; i++)
        sprite_image_unref(set->images[i]);
    box_index_destroy(set->index);
    free(set->images);
    free(set->sprites);
    free(set->slots);
    free(set);
}

size_t sprite_set_bytes(const struct sprite_set *set) {
    if (!set)
        return 0;
    return sizeof *set + set->capacity * sizeof *set->sprites +
           (set->slot_mask + 1) * sizeof *set->slots + box_index_bytes(set->index) +
           set->held_bytes;
}
