#include "scene/held_list.h"

#include <stdio.h>

/* Hands out the next `count` members of one allocation. With a null base it only measures. */
static void *carve(uint8_t *base, size_t *used, size_t count, size_t member_size) {
    void *start = base ? base + *used : NULL;
    *used += (count * member_size + 7) & ~(size_t)7;
    return start;
}

static size_t lay_out(struct held_list *held, uint8_t *base, const struct cached_part ***parts) {
    struct scenery_list *list = &held->list;
    size_t used = 0;
    carve(base, &used, 1, sizeof *held);
    list->frame_counts = carve(base, &used, list->animation_count, sizeof *list->frame_counts);
    list->frames = carve(base, &used, list->frame_count, sizeof *list->frames);
    list->items = carve(base, &used, scenery_list_items(list), sizeof *list->items);
    held->animations = carve(base, &used, list->animation_count, sizeof *held->animations);
    held->ids = carve(base, &used, list->item_counts[SECTION_SORTED], sizeof *held->ids);
    *parts = carve(base, &used, list->frame_count, sizeof(struct cached_part *));
    return used;
}

static void prepare(struct held_list *held, const struct cached_part **parts) {
    const struct scenery_list *list = &held->list;
    for (size_t i = 0, first = 0; i < list->animation_count; first += list->frame_counts[i++]) {
        struct held_animation *animation = &held->animations[i];
        *animation = (struct held_animation){
            .frames = list->frames + first, .parts = parts + first, .count = list->frame_counts[i]};
        for (uint32_t j = 0; j < animation->count; j++)
            animation->reach =
                box_union(animation->reach, scenery_frame_box(&animation->frames[j]));
        held->is_animated |= animation->count > 1;
    }
    const struct scenery_item *item = held_list_section(held, SECTION_SORTED);
    for (size_t i = 0; i < list->item_counts[SECTION_SORTED]; i++, item++) {
        if (item->is_object)
            snprintf(held->ids[i], SCENERY_ID_BYTES, "%u#%u", item->layer, item->object);
        else
            snprintf(held->ids[i], SCENERY_ID_BYTES, "%u:%d,%d", item->layer, item->cell.x,
                     item->cell.y);
    }
}

bool held_list_add(struct picture_cache *cache, uint64_t stamp, struct text bytes,
                   struct fault *fault) {
    struct held_list held = {0};
    const struct cached_part **parts;
    if (!scenery_list_read_counts(&held.list, bytes, fault))
        return false;
    struct cached_part *part =
        picture_cache_add_data(cache, stamp, PART_LIST, lay_out(&held, NULL, &parts), fault);
    if (!part)
        return false;
    lay_out(&held, part->data, &parts);
    if (!scenery_list_read(&held.list, bytes, fault)) {
        picture_cache_remove(cache, part);
        return false;
    }
    prepare(&held, parts);
    memcpy(part->data, &held, sizeof held);
    return true;
}

static void show_frame(struct held_animation *animation, uint32_t frame) {
    animation->part = animation->parts[frame];
    animation->box = scenery_frame_box(&animation->frames[frame]);
}

static const struct cached_part *find_image(struct picture_cache *cache,
                                            const struct scenery_frame *frame) {
    const struct cached_part *part = frame->stamp ? picture_cache_touch(cache, frame->stamp) : NULL;
    bool fits = part && (part->kind == PART_PICTURE || part->kind == PART_MASK) &&
                part->area.w == frame->w && part->area.h == frame->h;
    return fits ? part : NULL;
}

struct held_list *held_list_use(struct picture_cache *cache, uint64_t stamp) {
    struct cached_part *part = picture_cache_find(cache, stamp, PART_LIST);
    struct held_list *held = part ? (struct held_list *)part->data : NULL;
    if (!held || (held->round == cache->round && held->is_whole))
        return held;
    held->round = cache->round;
    held->is_whole = true;
    for (size_t i = 0; i < held->list.animation_count; i++) {
        struct held_animation *animation = &held->animations[i];
        for (uint32_t j = 0; j < animation->count; j++) {
            animation->parts[j] = find_image(cache, &animation->frames[j]);
            held->is_whole &= animation->parts[j] || !animation->frames[j].stamp;
        }
        show_frame(animation, 0);
    }
    return held;
}

void held_list_set_time(struct held_list *held, int64_t time_ms) {
    for (size_t i = 0; held->is_animated && i < held->list.animation_count; i++) {
        struct held_animation *animation = &held->animations[i];
        if (animation->count > 1)
            show_frame(animation, scenery_frame_at(animation->frames, animation->count, time_ms));
    }
}
