/* The sprites that one view shows.
 *
 * A list is filled by the thread that owns the sprites. From then on it is a snapshot, which any
 * one thread may sort and paint while the map's version is kept alive. */
#pragma once

#include "engine/raster/viewport.h"
#include "engine/sprites/sorted_layers.h"
#include "engine/sprites/sprite_set.h"
#include "geometry/lighting.h"

#include <isobake/depth.h>

enum { NO_LAYER = -1 };

struct draw_item {
    struct screen_sprite sprite;
    struct box world;  /* the same box in world pixels */
    isobake_box solid; /* by which it is sorted */
    bool is_actor;     /* a sprite of the view, not of the map */
    int32_t layer;     /* NO_LAYER for a client's sprite */
    uint32_t cell;     /* the tile that it shows, or 0 */
    union {
        struct {
            int64_t number;
            struct shared_string *name;
        };                 /* of a client's sprite */
        isobake_tile tile; /* of a tile layer */
        uint32_t decal;    /* of an object layer */
    };
};

/* Zero it to start. Its memory is reused from view to view. */
struct draw_list {
    struct draw_item *items;
    size_t count, capacity;
    bool baked;   /* the sorted layers exceeded the limit, and are baked instead */
    bool thinned; /* the clients' sprites exceeded the limit, and only some are listed */

    isobake_sorter *sorter;
    const uint32_t *order;
    uint32_t *spare_keys;
    size_t spare_capacity;
};

/* What a list is made for. */
struct draw_list_view {
    const struct map *map;
    const struct draw_params *params;
    const struct viewport *viewport;
    size_t limit;           /* on the sorted layers' items, and again on clients' sprites */
    int32_t margin;         /* what lies within this many pixels of the screen is listed too */
    const isobake_fog *fog; /* hides clients' sprites; or null */
};

void draw_list_clear(struct draw_list *list);
void draw_list_finish(struct draw_list *list);

/* Starts an empty list with what the sorted layers show, and takes those layers out of `baked`.
 * Beyond the limit it does neither, so that they are baked like any other. False without memory. */
bool draw_list_add_sorted_layers(struct draw_list *list, const struct draw_list_view *view,
                                 const struct sorted_layers *sorted_layers,
                                 struct layer_set *baked);

/* False without memory. */
bool draw_list_add_sprites(struct draw_list *list, const struct draw_list_view *view,
                           struct sprite_set *set);

/* Adds a sprite that is in no set. False without memory. */
bool draw_list_add_actor(struct draw_list *list, const struct draw_list_view *view,
                         const struct sprite *actor);

/* The keys, in any order, of the sprites that can show in a box of the world. Beyond `limit` it
 * keeps an even sample of about that many. They last until the set's next use. */
size_t find_sprites_in_box(struct sprite_set *set, const isobake_terrain *terrain, struct box box,
                           size_t limit, uint32_t **keys, bool *thinned);

/* Call this before draw_list_at() or draw_list_pick(). */
void draw_list_sort(struct draw_list *list);

/* From back to front. */
static inline const struct draw_item *draw_list_at(const struct draw_list *list, size_t place) {
    return &list->items[list->order[place]];
}

/* The frontmost item on a pixel of the screen, or null. */
const struct draw_item *draw_list_pick(const struct draw_list *list, int64_t x, int64_t y);
