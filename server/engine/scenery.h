/* What a client needs to compose frames around a view by itself, less what it holds already: baked
 * ground, lists of scenery and terrain, sprites, and images. docs/scenery.md describes it. */
#pragma once

#include "engine/engine.h"
#include "engine/frame/scenery_sprites.h"

/* Of one request. */
enum { SCENERY_MAX_HELD = 4096, SCENERY_MAX_BLOCKS = 2048, SCENERY_MAX_TILES = 4096 };

/* A chunk of which the client has every part. `edits` is the map's count of edits at that time. */
struct held_chunk {
    int64_t cx, cy;
    uint64_t edits;
};

struct tile_part {
    uint32_t cell;
    uint64_t stamp;
};

struct terrain_part {
    isobake_tile block;
    uint64_t stamp;
};

struct scenery_request {
    struct view_request view;
    struct sprite_updates moves; /* made first; at most SPRITE_WRITES_AT_ONCE */
    struct encoding encoding;
    struct stamp_set have;
    uint64_t wait_ms;
    enum stand_ins stand_ins;
    uint64_t epoch;   /* goes into the versions, since revisions repeat after a restart */
    bool lists_baked; /* also list the baked tiles, so that the client can pick them */

    /* From earlier results, or 0. `held` counts only if `version` is still the same. */
    uint64_t version, sprites_version, images_version;
    const struct held_chunk *held;
    size_t held_count;

    size_t preload_bytes; /* the budget for images whose pixels are sent unasked */
    struct text_list images;
    const uint32_t *tiles;
    const isobake_tile *blocks;
    size_t tile_count, block_count;
};

struct scenery_chunk {
    struct chunk_key key;
    bool unchanged; /* since the client got it; the rest is then zero */
    struct chunk_picture ground;
    uint64_t list_stamp;
};

struct scenery_result {
    const struct view *view;
    struct draw_params shown; /* the view's layers, including the sorted ones */
    struct layer_set sorted;  /* all sorted layers, even those hidden or baked for now */
    uint64_t version, edits, sprite_revision, sprites_version, images_version;
    bool sorted_baked;
    struct fault refusal; /* of the first move that was left out; its status is 0 without one */

    struct scenery_chunk *chunks; /* without those that the client holds as they are now */
    struct terrain_part *blocks;
    struct tile_part *tiles;
    size_t chunk_count, block_count, tile_count;
    struct sprite_records sprites; /* its bytes are null if the client has them */
    struct image_list images;      /* its items are null if the client has them */
    struct scenery_parts parts;
};

/* It ends on the frame thread. */
bool engine_scenery(struct task *task, const struct scenery_request *request,
                    struct scenery_result *result);
