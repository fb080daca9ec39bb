#include "scene/depth_merge.h"

#include "base/array.h"

#include <stdlib.h>

void depth_merge_finish(struct depth_merge *merge) {
    free(merge->things);
    free(merge->is_shown);
    free(merge->sprites);
    free(merge->spare);
    free(merge->order);
}

bool depth_merge_begin(struct depth_merge *merge, size_t most) {
    merge->sprite_count = 0;
    merge->can_merge_sprites = true;
    return ARRAY_RESERVE(merge->things, merge->capacities[0], most) &&
           ARRAY_RESERVE(merge->is_shown, merge->capacities[1], most) &&
           ARRAY_RESERVE(merge->sprites, merge->capacities[2], most) &&
           ARRAY_RESERVE(merge->spare, merge->capacities[3], most) &&
           ARRAY_RESERVE(merge->order, merge->capacities[4], most);
}

static struct box units_of(const isobake_box *box) {
    return footprint_in_units(box->footprint.x, box->footprint.y, box->footprint.w,
                              box->footprint.d);
}

static void add_footprint(isobake_sorter *sorter, const isobake_box *box) {
    isobake_sorter_add(sorter, box->footprint.x, box->footprint.y, box->footprint.w,
                       box->footprint.d);
}

/* The order of a tie must not hang on which of its members are on the screen. */
static bool is_fixed_tie(struct box left, struct box right) {
    return !memcmp(&left, &right, sizeof left) ||
           right_column(left) <= left_column(right) + COLUMN_SLACK;
}

void depth_merge_sort_things(struct depth_merge *merge, const struct nearby *nearby,
                             isobake_sorter *sorter) {
    const uint32_t *order;
    struct box last = {0};
    merge->can_merge_things = false;
    isobake_sorter_clear(sorter);
    for (size_t i = 0; i < nearby->thing_count; i++) {
        const isobake_box *box = &nearby->things[i].item->box;
        if (box->base != 0 || is_oblong(units_of(box)))
            return;
        add_footprint(sorter, box);
    }
    isobake_sorter_sort(sorter);
    isobake_sorter_order(sorter, &order, &merge->thing_count);
    for (size_t at = 0; at < merge->thing_count; at++) {
        struct box units = units_of(&nearby->things[order[at]].item->box);
        if (at && depth_of(units) == depth_of(last) && !is_fixed_tie(last, units))
            return;
        merge->things[at] = (struct keyed){depth_of(units), order[at]};
        last = units;
    }
    merge->can_merge_things = true;
}

static int compare_numbers(const void *a, const void *b) {
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

/* Adds the shown things from `*next` on that are less deep than `depth`. */
static inline uint32_t *take_things(const struct depth_merge *merge, size_t *next, int64_t depth,
                                    uint32_t *out) {
    size_t at = *next;
    for (; at < merge->thing_count && merge->things[at].key < depth; at++) {
        *out = merge->things[at].id;
        out += merge->is_shown[*out];
    }
    *next = at;
    return out;
}

bool depth_merge_order(struct depth_merge *merge, isobake_sorter *sorter,
                       const isobake_box *(*box_of)(const void *context, uint32_t number),
                       const void *context) {
    if (!merge->can_merge_things || !merge->can_merge_sprites)
        return false;
    uint32_t *out = merge->order;
    size_t next = 0;
    keyed_sort(merge->sprites, merge->spare, merge->sprite_count);
    for (size_t at = 0; at < merge->sprite_count;) {
        int64_t depth = merge->sprites[at].key;
        uint32_t *tie = take_things(merge, &next, depth, out);
        out = take_things(merge, &next, depth + 1, tie);
        while (at < merge->sprite_count && merge->sprites[at].key == depth)
            *out++ = merge->sprites[at++].id;
        size_t count = (size_t)(out - tie);
        if (count == 1)
            continue;
        const uint32_t *order;
        qsort(tie, count, sizeof *tie, compare_numbers);
        isobake_sorter_clear(sorter);
        for (size_t i = 0; i < count; i++) {
            add_footprint(sorter, box_of(context, tie[i]));
            merge->spare[i].id = tie[i];
        }
        isobake_sorter_sort(sorter);
        isobake_sorter_order(sorter, &order, &count);
        for (size_t i = 0; i < count; i++)
            tie[i] = merge->spare[order[i]].id;
    }
    take_things(merge, &next, INT64_MAX, out);
    return true;
}
