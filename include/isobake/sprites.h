/* Things that stand on a served map, and are painted in depth order over its chunks. The rules of
 * client.h hold here. In an array, every member must have the same `size`.
 *
 * Each change makes all of its batch or none. Sprites and images belong to the map, so send them
 * again with it when isobake_restarted() says so. */
#ifndef ISOBAKE_SPRITES_H
#define ISOBAKE_SPRITES_H

#include <isobake/client.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct isobake_sprite_id {
    int64_t number;
    const char *name; /* unless null, this is the id */
} isobake_sprite_id;

typedef struct isobake_sprite {
    size_t size;
    isobake_sprite_id id;
    double x, y;   /* the back corner of its footprint, on the grid */
    double w, d;   /* along the grid's x and y; 1 */
    double height; /* of a box, in pixels */
    double z;      /* pixels above the ground */

    /* Exactly one of these. */
    const char *color; /* a shaded box: "#rrggbb" or "#rrggbbaa" */
    const char *image; /* the name of one of the map's images */
    uint32_t tile;     /* a tile of the map */
    ISOBAKE_SKIP_PADDING;
} isobake_sprite;

typedef struct isobake_move {
    size_t size;
    isobake_sprite_id id;
    double x, y, z;

    /* At most one of these, to show from now on. */
    const char *image;
    uint32_t tile;
    ISOBAKE_SKIP_PADDING;
} isobake_move;

/* A known id is replaced. */
ISOBAKE_API isobake_status isobake_put_sprites(isobake_client *client, const char *map,
                                               const isobake_sprite *sprites, size_t count,
                                               isobake_ticket *ticket);

/* A view's `moves` does the same without a request of its own. */
ISOBAKE_API isobake_status isobake_move_sprites(isobake_client *client, const char *map,
                                                const isobake_move *moves, size_t count,
                                                isobake_ticket *ticket);

/* An unknown id is no error. */
ISOBAKE_API isobake_status isobake_drop_sprites(isobake_client *client, const char *map,
                                                const isobake_sprite_id *ids, size_t count,
                                                isobake_ticket *ticket);
ISOBAKE_API isobake_status isobake_drop_all_sprites(isobake_client *client, const char *map,
                                                    isobake_ticket *ticket);

typedef struct isobake_image {
    size_t size;
    const char *map, *name;
    isobake_format format;
    int32_t w, h; /* PNG and JPEG have their own */
    isobake_bytes pixels;

    /* The point of the image that goes on a footprint's centre. Without one, the image is centred
     * over the footprint and stands on its front corner. */
    bool has_anchor;
    int32_t anchor_x, anchor_y;
    ISOBAKE_SKIP_PADDING;
} isobake_image;

/* It replaces an image of the same name, in the sprites that show it too. */
ISOBAKE_API isobake_status isobake_put_image(isobake_client *client, const isobake_image *image,
                                             isobake_ticket *ticket);

/* Fails while a sprite shows it. */
ISOBAKE_API isobake_status isobake_drop_image(isobake_client *client, const char *map,
                                              const char *name, isobake_ticket *ticket);

/* Frames */

#define ISOBAKE_BOX_FACES 3

/* A convex polygon to fill. */
typedef struct isobake_face {
    uint8_t rgba[4];         /* not premultiplied */
    isobake_point points[4]; /* on the screen */
} isobake_face;

/* A member of a frame's `sprites`. Draw all of `picture` into `target`, or else fill `faces`. */
typedef struct isobake_sprite_blit {
    const struct isobake_sprite_blit *next;
    isobake_sprite_id id;
    const char *layer; /* the sorted layer that it is of, or null */
    isobake_area target;
    const isobake_picture *picture;
    const isobake_face *faces; /* ISOBAKE_BOX_FACES of them where there is no picture */
} isobake_sprite_blit;

#ifdef __cplusplus
}
#endif
#endif
