/* What a game does for a frame without isobake: it culls its own arrays of tiles, sorts the upper
 * layer with its actors, and fills vertices. */
#pragma once

#include "engine/map/map.h"

#include <isobake/client.h>

enum { PLAIN_SIDE = 64, PLAIN_MOST_ACTORS = 2000, PLAIN_POSES = 32 };

struct plain_art {
    float x, y, w, h; /* from its anchor */
    float u0, v0, u1, v1;
};

struct plain_thing {
    float depth, x, y;
    const struct plain_art *art;
};

struct plain_loop {
    /* Sort only the actors, by insertion from the last frame's order, and merge them in. Default:
     * qsort() all that is in view. */
    bool merges;

    struct plain_art poses[PLAIN_POSES], *tiles;
    uint16_t cells[2][PLAIN_SIDE][PLAIN_SIDE]; /* indices of `tiles`; 0 is empty */
    struct box overhangs[2];
    struct plain_thing things[PLAIN_SIDE * PLAIN_SIDE + PLAIN_MOST_ACTORS];
    struct plain_actor {
        float depth;
        uint32_t number;
    } order[PLAIN_MOST_ACTORS];
    size_t ordered;
    isobake_vertex vertices[4 * (2 * PLAIN_SIDE * PLAIN_SIDE + PLAIN_MOST_ACTORS)];
    size_t quads, sprites;
};

/* From the first two layers of a map of 64x64 tiles of 64x32 pixels. */
struct plain_loop *plain_loop_create(const struct map *map, int actor_w, int actor_h);
void plain_loop_destroy(struct plain_loop *loop);

void plain_loop_run(struct plain_loop *loop, const isobake_view *view);
