/* The sprites of one view: those of its sorted layers, and those that clients put on the map. */
#pragma once

#include "engine/frame/view.h"
#include "engine/sprites/draw_list.h"

enum {
    VIEW_MAX_SORTED = 16384, /* beyond this, the sorted layers are baked */
    VIEW_MAX_SPRITES = 32768,
    SPRITES_SORTED_AT_ONCE = 2048, /* more are sorted off the frame thread */
    SPARE_DRAW_LISTS = 512,
};

/* Empty lists that keep their memory, so that a steady stream of views allocates nothing. Zero it
 * to start. Frame thread only. */
struct draw_list_pool {
    struct draw_list spares[SPARE_DRAW_LISTS];
    size_t count;
};

struct draw_list draw_list_pool_take(struct draw_list_pool *pool);
void draw_list_pool_return(struct draw_list_pool *pool, struct draw_list *list);
void draw_list_pool_finish(struct draw_list_pool *pool);

struct draw_list_view view_for_list(const struct view *view, size_t limit);

/* The first fills an empty list with what the sorted layers show, and takes those layers out of the
 * view's `params`. The second adds the clients' sprites. Frame thread only. */
bool view_list_sorted_layers(struct view *view, const struct map_entry *entry,
                             struct draw_list *list, struct fault *fault);
bool view_list_sprites(const struct view *view, const struct map_entry *entry,
                       struct draw_list *list, struct fault *fault);
