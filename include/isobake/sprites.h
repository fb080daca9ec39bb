/* Things that stand on a served map, and are painted in depth order over its chunks. The rules of
 * client.h hold here. In an array, every member must have the same `size`.
 *
 * Each change makes all of its batch or none. Sprites and images belong to the map, so send them
 * again with it when isobake_restarted() says so. */
#ifndef ISOBAKE_SPRITES_H
#define ISOBAKE_SPRITES_H

#include <isobake/client.h>
#include <isobake/sheet.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct isobake_sprite_id {
    int64_t number;   /* The id, if `name` is null. */
    const char *name; /* The id as a string of up to 255 bytes. Default: use `number`. */
} isobake_sprite_id;

typedef struct isobake_sprite {
    size_t size;          /* Set it to sizeof this struct. */
    isobake_sprite_id id; /* Unique within its map. */
    double x, y;          /* The back corner of its footprint on the grid, in tiles. */
    double w, d;          /* The footprint's sides along x and y, in tiles. Default: 1. */
    double height;        /* The height of a box, in world pixels. Default: 0. */
    double z;             /* World pixels above the ground. Default: 0. */

    /* Set exactly one of these. */
    const char *color; /* A shaded box: "#rrggbb" or "#rrggbbaa". */
    const char *image; /* The name of one of the map's images. */
    uint32_t tile;     /* A tile of the map, with its flip bits. */
    ISOBAKE_SKIP_PADDING;

    double opacity;   /* Up to 1, or ISOBAKE_ZERO. Default: 1. */
    const char *tint; /* "#rrggbb" or "#rrggbbaa", which multiplies its colours. Default: none. */
    bool flip;        /* Mirror it left to right. */
    bool hidden;      /* Neither draw nor pick it. */
    bool scenery;     /* It stays when fog has it out of sight, as a house would. */

    /* The part of its image to show: the sheet's frame for the next three members, unless `source`
     * is set. */
    isobake_facing facing; /* See isobake_facing_of(). Default: ISOBAKE_NORTH. */
    const char *animation; /* The name of one of the sheet's animations. Default: its first. */
    double start_ms;       /* The view's `time_ms` at which the animation begins. Default: 0. */
    isobake_area source;   /* A rectangle of the image's pixels. Default: the sheet chooses. */
} isobake_sprite;

typedef struct isobake_move {
    size_t size;          /* Set it to sizeof this struct. */
    isobake_sprite_id id; /* A sprite that is on the map. */
    double x, y;          /* The new back corner of its footprint, in tiles. */
    double z;             /* World pixels above the ground. 0 puts it on the ground. */

    /* Set at most one of these. Default: it looks as it did. */
    const char *image; /* The name of the image to show from now on. */
    uint32_t tile;     /* The tile to show from now on. */
    ISOBAKE_SKIP_PADDING;

    /* As in isobake_sprite, except that zero leaves each as it was. */
    double opacity;
    const char *tint;
    int32_t flip, hidden; /* 1 to set, or ISOBAKE_ZERO to clear. */
    const char *animation;
    double start_ms;     /* It is read only if `animation` is set. */
    isobake_area source; /* A `w` of ISOBAKE_ZERO lets the sheet choose again. */
    bool has_facing;     /* Whether `facing` is set. */
    isobake_facing facing;
    ISOBAKE_SKIP_PADDING;
} isobake_move;

/* Adds sprites. One with a known id replaces that sprite. */
ISOBAKE_API isobake_status isobake_put_sprites(isobake_client *client, const char *map,
                                               const isobake_sprite *sprites, size_t count,
                                               isobake_ticket *ticket);

/* Moves sprites. A view's `moves` does the same without a request of its own. */
ISOBAKE_API isobake_status isobake_move_sprites(isobake_client *client, const char *map,
                                                const isobake_move *moves, size_t count,
                                                isobake_ticket *ticket);

/* These two remove sprites. An unknown id is no error. */
ISOBAKE_API isobake_status isobake_drop_sprites(isobake_client *client, const char *map,
                                                const isobake_sprite_id *ids, size_t count,
                                                isobake_ticket *ticket);
ISOBAKE_API isobake_status isobake_drop_all_sprites(isobake_client *client, const char *map,
                                                    isobake_ticket *ticket);

typedef struct isobake_image {
    size_t size;           /* Set it to sizeof this struct. */
    const char *map;       /* The map's name. Required, unless it is `shared`. */
    const char *name;      /* Up to 255 bytes, for sprites to refer to. Required. */
    isobake_format format; /* How `pixels` is encoded. Default: ISOBAKE_RGBA. */
    int32_t w, h;          /* The size in pixels. PNG and JPEG files need none. */
    isobake_bytes pixels;  /* The image itself. Required. */

    /* Default: no anchor, so the image is centred over the footprint and stands on its front
     * corner. */
    bool has_anchor;            /* Whether the next two are set. */
    int32_t anchor_x, anchor_y; /* The image's pixel that goes on a footprint's centre. */
    ISOBAKE_SKIP_PADDING;

    /* A sheet is cut into frames of this size, and its anchor is measured from a frame's corner.
     * Default: the image is one frame. */
    int32_t frame_w, frame_h;
    /* The facings that the sheet has art for, in the sheet's order. Any other facing gets the
     * nearest of these or of their mirror images. Default: the same art for every facing. */
    const isobake_facing *facings;
    /* The length of `facings`. */
    size_t facing_count;
    /* The sheet's animations (sheet.h). Default: none, and each facing shows the first frame of a
     * row. */
    const isobake_animation *animations;
    /* The length of `animations`. */
    size_t animation_count;

    /* It serves every map, present or future, that has no image of its own by that name. */
    bool shared;
    ISOBAKE_SKIP_PADDING;
} isobake_image;

/* Adds an image. It replaces one of the same name, in the sprites that show it too. */
ISOBAKE_API isobake_status isobake_put_image(isobake_client *client, const isobake_image *image,
                                             isobake_ticket *ticket);

/* These two remove an image. That fails while a sprite shows it. */
ISOBAKE_API isobake_status isobake_drop_shared_image(isobake_client *client, const char *name,
                                                     isobake_ticket *ticket);
ISOBAKE_API isobake_status isobake_drop_image(isobake_client *client, const char *map,
                                              const char *name, isobake_ticket *ticket);

/* Frames */

#define ISOBAKE_BOX_FACES 3

/* A convex polygon to fill. */
typedef struct isobake_face {
    uint8_t rgba[4];         /* Its colour, not premultiplied. */
    isobake_point points[4]; /* Its corners, in screen pixels. */
} isobake_face;

/* A member of a frame's `sprites`. Draw `source` of `picture` into `target`, or else fill `faces`.
 * It lasts as long as the frame, and so does all that it points to. */
typedef struct isobake_sprite_blit {
    /* The next to draw, or null. */
    const struct isobake_sprite_blit *next;
    /* The id that the sprite was put with. For a sorted layer's sprite, the daemon makes one up. */
    isobake_sprite_id id;
    /* The name of the sorted layer that it belongs to, or null. */
    const char *layer;
    /* Its box, in screen pixels. */
    isobake_area target;
    /* Its image, or null for a shaded box. */
    const isobake_picture *picture;
    /* An array of ISOBAKE_BOX_FACES, where there is no picture. */
    const isobake_face *faces;

    /* The part of `picture` to draw, in its pixels. That is the whole picture, unless it is an
     * atlas page or an encoded sheet. */
    isobake_area source;
    /* A premultiplied colour by which to multiply the picture's pixels. */
    uint8_t rgba[4];
    /* Mirror the picture left to right. */
    bool flip;
} isobake_sprite_blit;

#ifdef __cplusplus
}
#endif
#endif
