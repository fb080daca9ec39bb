/* One of the sprites that clients put on a map, and where in the world it is drawn. */
#pragma once

#include "base/text.h"
#include "engine/map/map_def.h"
#include "engine/raster/screen_sprite.h"

enum { SPRITE_MAX_IMAGES = 16384 }; /* of one map, and likewise of shared images */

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
    struct art *art; /* of the sheet's `ink` */
    struct sprite_sheet sheet;
    uint64_t hash;  /* of `art` and `sheet` */
    bool is_shared; /* by all maps */
};

/* Takes over a prepared sheet, and leaves it zeroed. Null without memory. */
struct sprite_image *sprite_image_create(struct text name, const struct image *pixels,
                                         struct sprite_sheet *sheet, bool is_shared);
size_t sprite_image_bytes(const struct sprite_image *image);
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
    struct sprite_style style;
};

static inline isobake_footprint sprite_footprint(const struct sprite *sprite) {
    return (isobake_footprint){sprite->x, sprite->y, sprite->w, sprite->d};
}

static inline struct sprite_id sprite_id(const struct sprite *sprite) {
    return (struct sprite_id){sprite->number, shared_string_text(sprite->name)};
}

/* All the world pixels that it can ever cover, where the ground's height is 0. A tile that `def`
 * lacks, as after the map was replaced, has none. Any other tile must have been through
 * tileset_prepare(). */
struct box sprite_reach(const struct sprite *sprite, const struct map_def *def);

/* Fills in all of `shown` but its box, and gives that box in world pixels, where the ground's
 * height is 0. It is empty if nothing shows. */
struct box sprite_show(const struct sprite *sprite, const struct map_def *def, int64_t time_ms,
                       struct screen_sprite *shown);
