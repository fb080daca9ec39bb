/* The way in which an operation changes a map's sprites: all of it or nothing.
 *
 * A change is first read, against a set that stays as it is. A small one is then made in place. A
 * large one is made to a copy on another thread, which takes the set's place when it is whole.
 * Meanwhile frames show the set as it was, and other changes to it wait. */
#pragma once

#include "daemon/rpc/call.h"
#include "daemon/rpc/sprite_fields.h"

enum { SPRITE_WRITES_AT_ONCE = 16384 };

struct sprite_change;

/* Both may run on another thread. */
struct sprite_editor {
    /* Checks the request, and fills in what the change takes. */
    bool (*read)(struct call *call, struct sprite_change *change);
    /* False without memory, and then the set is as it was. */
    bool (*write)(const struct sprite_change *change, struct sprite_set *set);
};

struct sprite_change {
    const struct sprite_editor *editor;
    size_t reads; /* how many sprites `read` looks at */
    bool scans;   /* and all of the set's */
    struct wire_list list;
    struct sprite_image *image; /* owned */
    struct text image_name;

    struct sprite_target target;

    /* Set by `read`. */
    struct sprite_batch batch;
    size_t writes, added_bytes;
    bool clears; /* it starts from a set without sprites */

    /* The rest is private. */
    struct sprite_set *base, *copy;
};

/* The call's state, to fill in before sprite_change_run(). Null without memory. */
struct sprite_change *sprite_change_begin(struct call *call, const struct sprite_editor *editor);

/* Changes the sprites of the request's `map`. */
bool sprite_change_run(struct call *call);
