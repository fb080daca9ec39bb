/* A view's light, fog, tints and fades in the client's own frame. They are applied as
 * server/engine/frame/view_effects.c applies them for `render`. */
#pragma once

#include "geometry/fades.h"
#include "geometry/light_map.h"
#include "scene/shown_sprites.h"

/* As read from a view. Everything is borrowed. */
struct effect_settings {
    struct lighting lighting;
    const char *blocked_by; /* or null */
    const struct tint *tints;
    size_t tint_count;
    const isobake_sprite_id *revealed;
    size_t revealed_count;
    uint8_t reveal_opacity;
};

/* Zero it to start. Its memory is reused from frame to frame. */
struct frame_effects {
    struct light_map light;
    uint64_t retries; /* rises while terrain is missing or stale, so the light is computed again */
    isobake_picture picture; /* of the light; 0 by 0 until it has been uploaded */
    isobake_face *cells;
    size_t cell_capacity;
};

void frame_effects_finish(struct frame_effects *effects, const struct picture_callbacks *game);

/* Whether the daemon must bake the tint into the chunks. */
bool tint_is_baked(const struct tint *tint, const struct held_map *map);

/* Whether the layer that is to cast shadows is one of the map's tile layers. */
bool can_block_light(const char *name, const struct held_map *map);

/* Colours the sorted sprites, and sets the frame's `ground_tints` and `light`. A setting that the
 * map does not allow is left out, and sets `fault` unless that has a failure already. */
void frame_effects_apply(struct frame_effects *effects, const struct effect_settings *settings,
                         struct shown_sprites *sprites, isobake_frame *frame, struct fault *fault);

/* Adds the frame's `ground_tints` and `light` as quads that multiply. */
void frame_effects_add_quads(const isobake_frame *frame, struct shown_sprites *sprites,
                             struct quads *quads);
