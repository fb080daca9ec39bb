#include "engine/thumbnails.h"

#include <stdlib.h>

struct thumbnails_query {
    const struct thumbnails_request *request;
    struct thumbnails_result *result;
    struct map_def *def;
};

/* The mean of a square of the image, of which what lies outside counts as clear. */
static uint32_t mean_of(const struct image *image, int32_t left, int32_t top, int32_t side) {
    uint32_t sums[4] = {0}, mean = 0;
    for (int32_t y = top; y < top + side && y < image->h; y++)
        for (int32_t x = left; x < left + side && x < image->w; x++)
            for (int channel = 0; channel < 4; channel++)
                sums[channel] += image_row(image, y)[x] >> 8 * channel & 0xff;
    for (int channel = 0; channel < 4; channel++)
        mean |= sums[channel] / (uint32_t)(side * side) << 8 * channel;
    return mean;
}

static bool encode_small(const struct image *art, struct thumbnail *thumbnail,
                         struct fault *fault) {
    int32_t step = (int32_t)ceil_div(max64(art->w, art->h), THUMBNAIL_MAX_SIDE);
    struct image small;
    if (!image_init(&small, (int32_t)ceil_div(art->w, step), (int32_t)ceil_div(art->h, step)))
        return fail_no_memory(fault);
    for (int32_t y = 0; y < small.h; y++)
        for (int32_t x = 0; x < small.w; x++)
            image_row(&small, y)[x] = mean_of(art, x * step, y * step, step);
    bool ok = encode_image(&small, FORMAT_PNG, 0, &thumbnail->png, &thumbnail->size, fault);
    image_finish(&small);
    return ok;
}

static bool draw_thumbnail(struct tileset *tileset, struct thumbnail *thumbnail,
                           struct fault *fault) {
    const struct tile_animation *animation = tileset_prepare(tileset, thumbnail->tile, fault);
    if (!animation)
        return fault->status != ISOBAKE_NO_MEMORY;
    const struct image *art = &animation->frames[0]->image;
    return !art->w || encode_small(art, thumbnail, fault);
}

static bool draw_thumbnails(struct task *task, void *state) {
    const struct thumbnails_query *query = state;
    struct thumbnails_result *result = query->result;
    struct tileset *tileset = &query->def->tileset;
    for (uint32_t id = query->request->first; id < tileset->capacity && !result->next; id++) {
        if (!tileset_find(tileset, id))
            continue;
        if (result->count == query->request->count) {
            result->next = id;
        } else {
            struct thumbnail *thumbnail = &result->items[result->count++];
            *thumbnail = (struct thumbnail){.tile = id};
            if (!task_is_wanted(task) || !draw_thumbnail(tileset, thumbnail, &task->fault))
                return false;
        }
    }
    return true;
}

static bool take_map(struct task *task, void *state) {
    struct thumbnails_query *query = state;
    const struct map_entry *entry = require_map(task, query->request->map);
    if (entry)
        query->def = map_def_ref(entry->map->def);
    return entry != NULL;
}

static void clean_up(struct task *task, void *state) {
    struct thumbnails_query *query = state;
    (void)task;
    for (size_t i = 0; i < query->result->count; i++)
        free(query->result->items[i].png);
    map_def_unref(query->def);
}

bool engine_thumbnails(struct task *task, const struct thumbnails_request *request,
                       struct thumbnails_result *result) {
    struct thumbnails_query *query = task_new_state(task, sizeof *query, clean_up);
    if (!query)
        return false;
    *query = (struct thumbnails_query){request, .result = result};
    result->count = result->next = 0;
    return task_add(task, ON_FRAME_THREAD, take_map, query) &&
           task_add(task, ON_BACKGROUND, draw_thumbnails, query);
}
