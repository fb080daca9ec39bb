#include "engine/frame/prefetch.h"

#include "base/array.h"

#include <stdlib.h>

enum { MAX_AHEAD = 48 };

static void unwatch(struct sightings *sightings, struct bake_scheduler *bakes) {
    for (size_t i = 0; i < sightings->count; i++)
        bake_scheduler_release(bakes, sightings->items[i].picture, HOLD_VISIBLE);
    sightings->count = 0;
}

void screen_finish(struct screen *screen, struct bake_scheduler *bakes) {
    screen_forget_awaited(screen, bakes);
    unwatch(&screen->watched, bakes);
    free(screen->watched.items);
    free(screen->spare.items);
    free(screen->awaited);
    free(screen->drawn.items);
    free(screen->drawing.items);
    *screen = (struct screen){0};
}

static void watch(struct sightings *sightings, struct bake_scheduler *bakes,
                  struct sighting sighting, struct encoding encoding) {
    if (!sighting.stamp.value ||
        !ARRAY_RESERVE(sightings->items, sightings->capacity, sightings->count + 1))
        return;
    sighting.picture =
        chunk_cache_hold(&bakes->cache, sighting.stamp.value, encoding, HOLD_VISIBLE);
    if (sighting.picture)
        sightings->items[sightings->count++] = sighting;
}

/* Watches the chunks of `range` outside `covered` that the client lacks. */
static void watch_ahead(struct sightings *sightings, struct bake_scheduler *bakes,
                        const struct gather *gather, struct box range, struct box covered,
                        enum priority priority, struct encoding encoding) {
    for (int64_t cy = range.y0; cy < range.y1; cy++) {
        for (int64_t cx = range.x0; cx < range.x1; cx++) {
            if (box_contains(covered, cx, cy) || sightings->count >= gather->count + MAX_AHEAD)
                continue;
            struct chunk_key key = {cx, cy, gather->view.viewport.level};
            struct stamp stamp = stamps_find(bakes->stamps, &gather->source, key);
            if (!stamp_set_has(&gather->have, stamp.value))
                watch(sightings, bakes, (struct sighting){NULL, key, stamp, priority}, encoding);
        }
    }
}

void screen_show(struct screen *screen, struct bake_scheduler *bakes, const struct gather *gather,
                 struct encoding encoding, uint64_t now_ms) {
    struct sightings seen = screen->spare;
    for (size_t i = 0; i < gather->count; i++) {
        const struct slot *slot = &gather->slots[i];
        watch(&seen, bakes, (struct sighting){NULL, slot->key, slot->stamp, PRIORITY_NOW},
              encoding);
    }
    struct forecast forecast;
    if (motion_follow(&screen->motion, &gather->view, now_ms, &forecast)) {
        watch_ahead(&seen, bakes, gather, forecast.soon, gather->range, PRIORITY_SOON, encoding);
        watch_ahead(&seen, bakes, gather, forecast.later, forecast.soon, PRIORITY_LATER, encoding);
    }
    /* Only now, so that a job which is wanted before and after is not dropped in between. */
    screen_forget_awaited(screen, bakes);
    unwatch(&screen->watched, bakes);
    screen->spare = screen->watched;
    screen->watched = seen;
}

void screen_prefetch(struct screen *screen, struct bake_scheduler *bakes,
                     const struct gather *gather) {
    unsigned place = 0;
    for (size_t i = 0; i < screen->watched.count; i++) {
        const struct sighting *ahead = &screen->watched.items[i];
        if (ahead->priority == PRIORITY_NOW || ahead->picture->pixels)
            continue;
        struct bake_order order = {gather->view.map, &gather->view.params, ahead->key,
                                   ahead->stamp,     ahead->priority,      place++};
        struct fault no_room;
        if (!bake_scheduler_order(bakes, ahead->picture, &order, &no_room))
            return;
    }
}

bool screen_await(struct screen *screen, struct cached_chunk *picture) {
    if (!ARRAY_RESERVE(screen->awaited, screen->awaited_capacity, screen->awaited_count + 1))
        return false;
    screen->awaited[screen->awaited_count++] = picture;
    return true;
}

void screen_forget_awaited(struct screen *screen, struct bake_scheduler *bakes) {
    while (screen->awaited_count)
        bake_scheduler_release(bakes, screen->awaited[--screen->awaited_count], HOLD_REQUIRED);
}

static struct chunk_key ancestor(struct chunk_key key, int level) {
    return (struct chunk_key){key.cx >> (level - key.level), key.cy >> (level - key.level), level};
}

struct drawn screen_fallback(const struct screen *screen, struct stamps *stamps,
                             const struct gather *gather, struct chunk_key key) {
    size_t known = screen->drawn_map == gather->view.map_id ? screen->drawn.count : 0;
    for (int level = key.level; gather->have.size && level <= MAX_LEVEL; level++) {
        struct chunk_key cover = ancestor(key, level);
        for (size_t i = 0; i < known; i++) {
            const struct drawn *old = &screen->drawn.items[i];
            if (old->key.level == level && old->key.cx == cover.cx && old->key.cy == cover.cy &&
                stamp_set_has(&gather->have, old->stamp))
                return *old;
        }
        uint64_t stamp = stamps_recall(stamps, &gather->source, cover);
        if (stamp_set_has(&gather->have, stamp))
            return (struct drawn){cover, stamp};
    }
    return (struct drawn){0};
}

void screen_draw(struct screen *screen, struct drawn drawn) {
    struct drawn_list *list = &screen->drawing;
    if (ARRAY_RESERVE(list->items, list->capacity, list->count + 1))
        list->items[list->count++] = drawn;
}

void screen_present(struct screen *screen, const struct gather *gather) {
    struct drawn_list old = screen->drawn;
    screen->drawn = screen->drawing;
    screen->drawing = (struct drawn_list){old.items, 0, old.capacity};
    screen->drawn_map = gather->view.map_id;
}
