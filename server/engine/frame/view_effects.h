/* What a view does to the colours of its map and sprites: light, fog, tints and fades. */
#pragma once

#include "engine/sprites/draw_list.h"
#include "engine/sprites/sprite_batch.h"
#include "geometry/fades.h"
#include "geometry/light_map.h"

/* As a caller gives them, with every value in range. Everything is borrowed. Zero is none. */
struct view_effects {
    struct lighting lighting;
    struct text blocked_by; /* the name of the layer that casts shadows, or empty */
    const struct tint *tints;
    size_t tint_count;
    const struct sprite_id *revealed;
    size_t revealed_count;
    uint8_t reveal_opacity;
};

/* Checks the layers that the effects name, and gives `params` the tints of whole layers, for
 * baking. `sorted` is null if the view bakes every layer. */
bool view_effects_resolve(const struct view_effects *effects, const struct map_def *def,
                          const struct layer_set *sorted, struct draw_params *params,
                          struct fault *fault);

/* The first tile layer of that name, or the number of layers. */
size_t find_blocking_layer(const struct map_def *def, struct text name);

/* The rest take effects that were resolved on this map, and may run on any thread. */

/* Updates `light` for the view. `version` must change whenever the map does. False without
 * memory. */
bool view_effects_light(const struct view_effects *effects, const struct map *map, uint64_t version,
                        const struct viewport *viewport, struct light_map *light);

/* Multiplies each item of a sorted list by its tints, its fade, and by `light` unless that is
 * null. */
void view_effects_apply(const struct view_effects *effects, const struct map_def *def,
                        const struct light_map *light, struct draw_list *list);

/* Lists the tinted cells of the layers in `baked`, as flat cuboids with boxes in world pixels.
 * `cells` has room for MAX_TINTED_GROUND_CELLS, or is null just to count them. */
size_t view_effects_tint_ground(const struct view_effects *effects, const struct map *map,
                                const struct layer_set *baked, struct screen_sprite *cells);
