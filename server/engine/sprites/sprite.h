/* One of the sprites that clients put on a map, and where in the world it is drawn. */
#pragma once

#include "base/text.h"
#include "engine/map/map_def.h"
#include "engine/raster/screen_sprite.h"

enum {
    SPRITE_MAX_SIDE = 4096,    /* of a footprint, in tiles */
    SPRITE_MAX_HEIGHT = 65536, /* of a box, and of `z`, in pixels */
    SPRITE_MAX_IMAGES = 16384, /* of one map */
    SPRITE_MAX_IMAGE_SIDE = 4096,
};

/* An immutable string that any thread may hold. */
struct shared_string {
    atomic_uint references;
    uint32_t size;
    char bytes[];
};

/* Both give null without memory. The first has zeroed bytes, for its maker to fill. */
struct shared_string *shared_string_allocate(size_t size);
struct shared_string *shared_string_create(struct text text);

/* These accept null. */
struct shared_string *shared_string_ref(struct shared_string *string);
void shared_string_unref(struct shared_string *string);

static inline struct text shared_string_text(const struct shared_string *string) {
    return string ? (struct text){string->bytes, string->size} : (struct text){0};
}

/* A string, or a number if the string is empty. */
struct sprite_id {
    int64_t number;
    struct text name;
};

/* A picture that a client uploaded. Immutable. */
struct sprite_image {
    atomic_uint references;
    struct shared_string *name;
    struct art *art;
    bool centred; /* its anchor goes on the footprint's centre, not level with its front corner */
};

/* `anchor` is the point of the image that goes on a footprint's centre. Without one, the image
 * stands on the footprint's front corner. Null without memory. */
struct sprite_image *sprite_image_create(struct text name, const struct image *pixels,
                                         const isobake_tile *anchor);
struct sprite_image *sprite_image_ref(struct sprite_image *image);
void sprite_image_unref(struct sprite_image *image);

enum sprite_kind { SPRITE_NONE, SPRITE_BOX, SPRITE_IMAGE, SPRITE_TILE };

struct sprite {
    int64_t number;
    struct shared_string *name; /* null if its id is the number */
    double x, y, w, d;
    int32_t z, height;
    enum sprite_kind kind;
    union {
        uint32_t color; /* not premultiplied */
        uint32_t cell;
    };
    const struct sprite_image *image; /* kept alive by the sprite's set */
};

static inline struct sprite_id sprite_id(const struct sprite *sprite) {
    return (struct sprite_id){sprite->number, shared_string_text(sprite->name)};
}

/* How a sprite is drawn where the ground's height is 0. */
struct sprite_placement {
    struct box reach;                       /* all the world pixels that it can ever cover */
    int64_t x, y;                           /* the anchor of its art */
    const struct tile_animation *animation; /* of a tile */
    struct cuboid cuboid;                   /* of a box */
};

/* A tile that `def` lacks, as after the map was replaced, has an empty reach. Any other tile must
 * have been through tileset_prepare(). */
struct sprite_placement sprite_place(const struct sprite *sprite, const struct map_def *def);
