/* The sprites of one frame: the sorted layers, the daemon's sprites and the view's actors. They are
 * placed and ordered as server/engine/sprites/draw_list.c does it for `render`. */
#pragma once

#include "scene/depth_merge.h"
#include "scene/quads.h"
#include "scene/wants.h"

#include <isobake/depth.h>

struct shown_sprite {
    isobake_sprite_blit blit;
    uint32_t color; /* premultiplied, unless it is a box's */
    uint32_t tile;
    struct texture_box texture; /* mirrored if the blit is */
    struct box world;
    const struct cached_part *part;  /* null for a box */
    const struct scenery_item *item; /* null unless it is of a sorted layer */
    uint32_t cuboid;                 /* for a box: its index */
    bool is_actor;
    isobake_box solid; /* by which it is sorted */
};

struct shown_cuboid {
    struct cuboid cuboid;
    isobake_face faces[ISOBAKE_BOX_FACES];
};

/* Zero it to start. Its memory is reused from frame to frame. */
struct shown_sprites {
    /* First all the nearby things, on the screen or not, which stay until they are gathered again.
     * Then this frame's sprites. */
    struct shown_sprite *items;
    size_t thing_count, item_count, capacity;
    uint64_t things_round; /* the cache's round when the things were gathered */

    const uint32_t *order; /* the indices of those on the screen, from back to front */
    size_t count;
    bool was_merged; /* `order` came from depth_merge.h, without a full sort */

    struct shown_cuboid *cuboids;
    char *names;
    size_t cuboid_count, cuboid_capacity, name_bytes, name_capacity;
    isobake_sorter *sorter;
    struct depth_merge merge;

    /* Of the frame that is being made. */
    const struct scene_view *view;
    struct wants *wants;
    int32_t likely_ground; /* for a sprite whose terrain is not held */
    const isobake_fog *fog;
    bool has_sprites; /* false if the view leaves them out */
    bool lacks_image;
    struct fault *fault; /* set by a failure that is not the sprite's own */
};

void shown_sprites_finish(struct shown_sprites *sprites);

/* Empties it, and makes room for `most` sprites. False without memory. */
bool shown_sprites_begin(struct shown_sprites *sprites, size_t most);

/* Finds the elevation under a sprite whose art would cover `world` on flat ground. False if it
 * cannot be on the screen at any elevation, and then no terrain is asked for. */
bool shown_sprites_find_ground(struct shown_sprites *sprites, isobake_footprint footprint,
                               struct box world, int32_t *ground);

void shown_sprites_add_things(struct shown_sprites *sprites, const struct nearby *nearby);

/* False if it shows a tile that the map lacks. */
bool shown_sprites_add(struct shown_sprites *sprites, const struct held_sprite *sprite,
                       bool is_actor);

/* Call it after the last sprite is added. It copies the names that they borrowed, since the frame
 * outlasts those. False without memory. */
bool shown_sprites_copy_names(struct shown_sprites *sprites);

void shown_sprites_sort(struct shown_sprites *sprites);

/* After the sort, this sets the frame's `sprites`, and adds them to `quads` unless that is null. */
void shown_sprites_link(struct shown_sprites *sprites, struct quads *quads, isobake_frame *frame);

/* The faces of a cuboid that is stretched over an area of the screen. */
void faces_on_screen(struct cuboid cuboid, isobake_area at, uint32_t color,
                     isobake_face out[ISOBAKE_BOX_FACES]);
