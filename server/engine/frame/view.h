/* What a viewer is looking at. */
#pragma once

#include "engine/frame/view_effects.h"
#include "engine/registry/map_registry.h"

/* As a caller gives it: view_resolve() checks every field. Its strings are borrowed. */
struct view_request {
    struct text map;
    isobake_point position; /* of the camera, on the grid */
    double elevation;       /* of the camera, in pixels */
    double zoom;
    double w, h; /* of the screen, in pixels */
    double time_ms;
    const struct layer_set *layers; /* those to draw, in place of the map's choice; or null */
    struct text_list show, hide;    /* names of layers or groups */
    bool without_sprites;           /* then sorted layers are baked like any other */
    bool is_painted;                /* the daemon composes it, as for a render or a pick */
    struct view_effects effects;
    struct sprite_updates actors; /* only with `is_painted` */
};

/* A request applied to one version of a map. */
struct view {
    struct map *map; /* not owned */
    uint64_t map_id;
    int64_t revision;
    struct draw_params params;
    isobake_point centre; /* in world pixels */
    int32_t w, h;         /* of the screen, even where the viewport can see nothing */
    struct viewport viewport;
    bool zoom_clamped;
    bool shows_sprites;
    bool is_painted;
    bool has_sorted_layers;             /* the map has some, and the view shows sprites */
    const struct view_effects *effects; /* borrowed from the request */
};

bool view_resolve(struct view *view, const struct view_request *request,
                  const struct map_entry *entry, struct fault *fault);
