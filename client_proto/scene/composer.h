/* Makes a game's frame from a view and what the client holds, and notes what is missing. */
#pragma once

#include "scene/frame_effects.h"
#include "scene/ground_blits.h"

/* Zero it to start, and leave it where it is. A frame lasts until the cache or its map changes. */
struct composer {
    bool is_outdated; /* the owner sets it when the map has changed, or another takes its place */
    bool lacks_parts; /* the last frame, or the margin around it, lacked something */
    int32_t margin;   /* in screen pixels; the owner sets it */

    struct scene_view view;
    struct nearby nearby;
    uint64_t bytes_added; /* the cache's `bytes_added` when `nearby` was gathered */
    bool lacks_preloads;
    struct wants wants;
    struct ground_blits blits;
    struct shown_sprites sprites;
    struct frame_effects effects;
    struct quads quads;
};

void composer_finish(struct composer *composer, const struct picture_callbacks *game);

/* Composes a frame. The view must have passed scene_view_check(), and its actors must be this
 * release's structs. The frame can be drawn even if this fails, as it does for a bad actor. */
bool composer_run(struct composer *composer, struct held_map *map, struct picture_cache *cache,
                  const isobake_view *view, const struct effect_settings *effects,
                  isobake_frame *frame, struct fault *fault);

/* Whether the last frame's pointers into the cache are still valid, so that it can be picked. */
static inline bool composer_has_frame(const struct composer *composer) {
    return composer->wants.cache && !composer->is_outdated &&
           composer->nearby.round == composer->wants.cache->round;
}
