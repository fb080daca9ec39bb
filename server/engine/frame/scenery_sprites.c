#include "engine/frame/scenery_sprites.h"

#include "base/hash.h"
#include "engine/frame/view_sprites.h"
#include "engine/map/map_terrain.h"
#include "scene/sprite_record.h"

#include <stdlib.h>
#include <xxhash.h>

static struct sprite_record record_of(const struct sprite *sprite) {
    static const enum shown_as shown_as[] = {[SPRITE_BOX] = SHOWN_AS_BOX,
                                             [SPRITE_IMAGE] = SHOWN_AS_IMAGE,
                                             [SPRITE_TILE] = SHOWN_AS_TILE};
    return (struct sprite_record){
        .number = sprite->number,
        .name = shared_string_text(sprite->name),
        .footprint = sprite_footprint(sprite),
        .z = sprite->z,
        .height = sprite->height,
        .shown_as = shown_as[sprite->kind],
        .value = sprite->image ? 0 : sprite->color,
        .image = shared_string_text(sprite->image ? sprite->image->name : NULL),
        .style = sprite->style};
}

static int compare_keys(const void *a, const void *b) {
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

static size_t sort_unique(uint32_t *keys, size_t count) {
    size_t kept = 0;
    qsort(keys, count, sizeof *keys, compare_keys);
    for (size_t i = 0; i < count; i++)
        if (!kept || keys[kept - 1] != keys[i])
            keys[kept++] = keys[i];
    return kept;
}

bool list_sprite_records(struct task *task, const struct map_entry *entry, struct box box,
                         const struct sprite_batch *moved, struct sprite_records *records) {
    struct sprite_set *set = entry->sprites;
    *records = (struct sprite_records){text_of(""), .are_all = true};
    if (!sprite_set_count(set))
        return true;
    isobake_terrain terrain = map_terrain(entry->map);
    uint32_t *found;
    size_t count =
        find_sprites_in_box(set, &terrain, box, VIEW_MAX_SPRITES, &found, &records->are_thinned);
    uint32_t *keys = task_new_array(task, count + moved->count, sizeof *keys);
    if (!keys)
        return false;
    for (size_t i = 0; i < count; i++)
        keys[i] = found[i];
    for (size_t i = 0; i < moved->count; i++)
        keys[count++] =
            (uint32_t)(sprite_set_find(set, sprite_id(&moved->sprites[i])) - set->sprites);
    count = sort_unique(keys, count);
    records->are_all = count == sprite_set_count(set);

    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        struct sprite_record record = record_of(&set->sprites[keys[i]]);
        size += sprite_record_size(&record);
    }
    uint8_t *out = task_new_array(task, size, 1);
    records->bytes = (struct text){(const char *)out, size};
    for (size_t i = 0; out && i < count; i++) {
        struct sprite_record record = record_of(&set->sprites[keys[i]]);
        record.ground = footprint_elevation(&terrain, record.footprint);
        sprite_record_write(&record, &out);
    }
    return out != NULL;
}

uint64_t images_version(const struct sprite_set *set) {
    uint64_t hash = 0;
    for (size_t i = 0; set && i < set->image_count; i++) {
        const struct sprite_image *image = set->images[i];
        hash = XXH3_64bits_withSeed(image->name->bytes, image->name->size,
                                    hash_with(hash, image->hash));
    }
    return hash >> 11 | 1;
}

bool image_list_take_all(struct image_list *list, const struct sprite_set *set, struct task *task) {
    size_t count = set ? set->image_count : 0;
    list->items = task_new_array(task, count, sizeof(struct sprite_image *));
    for (; list->items && list->count < count; list->count++)
        list->items[list->count] = sprite_image_ref(set->images[list->count]);
    return list->items != NULL;
}

bool image_list_take_named(struct image_list *list, const struct sprite_set *set,
                           struct text_list names, struct task *task) {
    list->items = task_new_array(task, names.count, sizeof(struct sprite_image *));
    for (size_t i = 0; list->items && i < names.count; i++) {
        const struct sprite_image *image = sprite_set_image(set, names.items[i]);
        if (image)
            list->items[list->count++] = sprite_image_ref((struct sprite_image *)image);
    }
    return list->items != NULL;
}

void image_list_finish(struct image_list *list) {
    while (list->count)
        sprite_image_unref(list->items[--list->count]);
}

bool image_list_add_pixels(const struct image_list *list, size_t budget,
                           struct scenery_parts *parts) {
    for (size_t i = 0; i < list->count; i++) {
        const struct art *art = list->items[i]->art;
        size_t bytes = (size_t)art->image.w * (size_t)art->image.h * sizeof(uint32_t);
        if (!bytes || bytes > budget)
            continue;
        budget -= bytes;
        if (!scenery_parts_add_image(parts, art, art_box(art), PIXEL_WHITE, IMAGE_SHEET))
            return false;
    }
    return true;
}
