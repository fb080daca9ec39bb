/* The fields of a request that say what a client is looking at. */
#pragma once

#include "engine/raster/viewport.h"
#include "engine/registry/map_registry.h"
#include "wire/reader.h"
#include "wire/writer.h"

struct view {
    struct map *map; /* the version that was current when it was read; not owned */
    uint64_t map_id;
    int64_t revision;
    struct draw_params params;
    isobake_point centre; /* in world pixels */
    int32_t w, h;         /* of the screen, even where the viewport can see nothing */
    struct viewport viewport;
    bool zoom_clamped;
    bool shows_sprites; /* if not, sorted layers are baked like any other */
};

bool view_from_request(const wire_value *request, const struct map_entry *entry, struct view *view,
                       struct fault *fault);

/* What a reply says about the view that it shows. */
void view_to_reply(const struct view *view, struct wire_writer *reply);
