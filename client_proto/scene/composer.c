#include "scene/composer.h"

#include <stdlib.h>

void composer_finish(struct composer *composer, const struct picture_callbacks *game) {
    nearby_finish(&composer->nearby);
    free(composer->blits.items);
    shown_sprites_finish(&composer->sprites);
    frame_effects_finish(&composer->effects, game);
    quads_finish(&composer->quads);
}

static bool gather(struct composer *composer, const struct scene_view *wide, struct fault *fault) {
    struct nearby *nearby = &composer->nearby;
    struct wants *wants = &composer->wants;
    struct box range = scene_view_chunks(wide);
    /* Only a new round lets go of the pictures that were cut for earlier frames. */
    bool is_crowded = wants->cache->bytes_added - composer->bytes_added > wants->cache->budget / 8;
    bool is_same = composer_has_frame(composer) && !is_crowded && nearby->level == wide->level &&
                   !memcmp(&nearby->range, &range, sizeof range);
    if (!is_same && !nearby_gather(nearby, wants->map, wants->cache, range, wide->level))
        return fail_no_memory(fault);
    composer->is_outdated = false;
    if (!is_same || composer->lacks_preloads)
        composer->lacks_preloads =
            !held_sheets_preload(&wants->map->sheets, wants->cache, wants->frame, fault);
    composer->bytes_added = is_same ? composer->bytes_added : wants->cache->bytes_added;
    for (size_t i = 0; i < nearby->ground_count; i++)
        if (nearby->grounds[i].list)
            held_list_set_time(nearby->grounds[i].list, wide->time_ms);
    return true;
}

static bool is_settled(const struct held_map *map) {
    return map->is_current && !map->is_behind;
}

/* The first failure is the one that is reported. */
static void add_actors(struct composer *composer, const isobake_view *view, isobake_frame *frame,
                       struct fault *fault) {
    const struct held_map *map = composer->wants.map;
    struct actor_reader reader = {.sheets = &map->sheets};
    for (size_t i = 0; i < view->actor_count; i++) {
        const isobake_sprite *actor = &view->actors[i];
        struct held_sprite sprite;
        struct fault problem;
        if (actor_read(&reader, actor, &sprite, &problem) &&
            (shown_sprites_add(&composer->sprites, &sprite, true) ||
             FAIL(&problem, ISOBAKE_STALE, "the map has no tile %u", actor->tile)))
            continue;
        frame->actors_left_out++;
        if (fault->status || (problem.status == ISOBAKE_STALE && !is_settled(map)))
            continue; /* the next reply may bring its image */
        *fault = problem;
        fault->status = ISOBAKE_BAD_REQUEST;
        blame_sprite(fault, "actor", actor->id);
    }
}

static bool list_sprites(struct composer *composer, const isobake_view *view,
                         const struct effect_settings *effects, isobake_frame *frame,
                         struct fault *fault) {
    struct shown_sprites *sprites = &composer->sprites;
    const struct held_map *map = composer->wants.map;
    sprites->view = &composer->view;
    sprites->wants = &composer->wants;
    sprites->fault = fault;
    sprites->fog = effects->lighting.fog;
    sprites->has_sprites = !view->without_sprites;
    sprites->likely_ground = (int32_t)fmax(map->lowest, fmin(view->z, map->highest));
    if (!shown_sprites_begin(sprites,
                             composer->nearby.thing_count + map->sprites.count + view->actor_count))
        return fail_no_memory(fault);
    shown_sprites_add_things(sprites, &composer->nearby);
    if (!view->without_sprites) {
        for (size_t i = 0; i < map->sprites.count; i++)
            shown_sprites_add(sprites, &map->sprites.items[i], false);
        add_actors(composer, view, frame, fault);
    }
    if (!shown_sprites_copy_names(sprites)) {
        sprites->count = 0;
        return fail_no_memory(fault);
    }
    shown_sprites_sort(sprites);
    frame_effects_apply(&composer->effects, effects, sprites, frame, fault);
    return true;
}

static bool list_draws(struct composer *composer, isobake_frame *frame) {
    if (!composer->wants.cache->atlas.side) {
        shown_sprites_link(&composer->sprites, NULL, frame);
        return ground_blits_list(&composer->blits, &composer->nearby, &composer->view, frame);
    }
    quads_clear(&composer->quads);
    ground_quads_add(&composer->quads, &composer->nearby, &composer->view);
    frame_effects_add_quads(frame, &composer->sprites, &composer->quads);
    shown_sprites_link(&composer->sprites, &composer->quads, frame);
    return quads_link(&composer->quads, frame);
}

/* Chunks stay from earlier places, but the daemon's sprites are held for only the last. */
static bool holds_view(const struct composer *composer, const struct scene_view *view) {
    return nearby_is_current(&composer->nearby, scene_view_chunks(view)) &&
           (!composer->sprites.has_sprites ||
            held_map_has_sprites(composer->wants.map, scene_view_chunk_box(view)));
}

bool composer_run(struct composer *composer, struct held_map *map, struct picture_cache *cache,
                  const isobake_view *view, const struct effect_settings *effects,
                  isobake_frame *frame, struct fault *fault) {
    composer->view = scene_view_of(view, map->grid, 0);
    struct scene_view wide = scene_view_of(view, map->grid, composer->margin);
    *frame = (isobake_frame){.revision = map->revision,
                             .zoom = wide.zoom,
                             .clamped = wide.zoom != view->zoom,
                             .sprites_thinned = map->sprites_thinned,
                             .sorted_baked = map->sorted_baked,
                             .left = composer->view.left,
                             .top = composer->view.top};
    fault->status = ISOBAKE_OK;
    composer->lacks_parts = true;
    composer->sprites.count = 0;
    wants_begin(&composer->wants, map, cache);
    if (!map->version) {
        composer->is_outdated = true;
        frame->actors_left_out = view->actor_count;
        return true;
    }
    uint64_t round = cache->round;
    if (!gather(composer, &wide, fault) || !list_sprites(composer, view, effects, frame, fault))
        return false;
    if (!list_draws(composer, frame))
        return fail_no_memory(fault);
    if (cache->round != round)
        picture_cache_end(cache);

    bool has_art = is_settled(map) && !composer->wants.count && !composer->sprites.lacks_image;
    bool has_margin = holds_view(composer, &wide);
    composer->lacks_parts = !has_art || composer->lacks_preloads || !has_margin;
    frame->complete = has_art && fault->status != ISOBAKE_NO_MEMORY &&
                      fault->status != ISOBAKE_FAILED &&
                      (has_margin || holds_view(composer, &composer->view));
    return !fault->status;
}
