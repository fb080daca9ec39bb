/* The sprites of a `frame` or a `render`: the moves that come with it, and those that it shows. */
#pragma once

#include "daemon/rpc/sprite_fields.h"
#include "engine/frame/view.h"
#include "engine/registry/map_registry.h"
#include "engine/sprites/draw_list.h"

struct call;

enum {
    CAST_MAX_SCENERY = 16384,
    CAST_MAX_SPRITES = 32768,
    CAST_AT_ONCE = 2048, /* more than this are sorted and written off the frame thread */
};

/* An image that the client lacks. */
struct wanted_image {
    uint64_t stamp;
    const struct screen_sprite *on_screen;
    bool pending; /* beyond what one reply carries */
};

/* Zero it to start. Its memory is reused from call to call. */
struct cast {
    struct draw_list list;
    struct map_entry *entry; /* good only until the call is first handed on */
    struct layer_set shown;  /* the view's layers, before the sorted ones were taken out */
    struct sprite_batch moves;

    struct wanted_image *images;
    size_t image_count, image_capacity, image_pixels;
    bool images_pending;
    uint64_t *seen; /* a hash table of their stamps */
    size_t seen_capacity;
};

/* Whether the request's moves must wait: for a long change to the sprites, or for a tile's art. If
 * so, cast_wait() hands the call on, to start over with `again`. */
bool cast_must_wait(struct call *call);
bool cast_wait(struct call *call, bool (*again)(struct call *call));

/* Lists what the sorted layers show, and takes them out of the view's outlook. */
bool cast_list_scenery(struct draw_list *list, const struct map_entry *entry, struct view *view,
                       struct fault *fault);
bool cast_list_sprites(struct draw_list *list, const struct map_entry *entry,
                       const struct view *view, struct fault *fault);

/* Once the view is read: checks the moves, and lists the scenery. */
bool cast_open(struct call *call, struct map_entry *entry);

/* Once nothing in the request can be refused: makes the moves, and lists the clients' sprites. */
bool cast_enter(struct call *call);

/* Whether painting it is no more work than a few bakes. */
bool cast_is_light(const struct call *call);

/* On a worker: paints over the composed frame. */
bool cast_paint(struct call *call);

void cast_release(struct call *call);
void cast_finish(struct cast *cast);
