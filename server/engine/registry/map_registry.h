/* The maps that the daemon serves, by name. */
#pragma once

#include "base/list.h"
#include "engine/cache/stamps.h"
#include "engine/sprites/sorted_layers.h"
#include "engine/sprites/sprite_set.h"
#include "wire/protocol.h"

struct served_map {
    struct list link;
    char name[PROTOCOL_MAX_NAME + 1];
    uint64_t id;     /* outlasts a replacement, but not a drop */
    struct map *map; /* the current version */
    int64_t revision;
    struct history history;
    struct outlook outlook;  /* the default one */
    const void *busy_editor; /* the call whose long edit other edits must wait for, or null */
    size_t bytes;

    struct scenery scenery;
    struct sprite_set *sprites; /* null until the first is put */
    const void *sprite_editor;  /* like `busy_editor`, for changes to them */
    size_t sprite_bytes;        /* of both */
};

struct atlas {
    struct list maps; /* in the order in which their names were first used */
    size_t count, max_count, bytes, max_bytes;
    int64_t last_revision; /* of any map, so that not even dropping one lets its revision fall */
};

void atlas_init(struct atlas *atlas, size_t max_count, size_t max_bytes);
void atlas_finish(struct atlas *atlas);

struct served_map *atlas_find(const struct atlas *atlas, struct text name);

/* Whether a map of this name and size could be put now. */
bool atlas_has_room(const struct atlas *atlas, struct text name, size_t bytes, struct fault *fault);

/* Adds or replaces a map. The atlas takes a reference of its own. On success `scenery`, which may
 * be null, is exchanged for the former map's. Sprites stay unless the size of a tile changes. */
struct served_map *atlas_put_with(struct atlas *atlas, struct text name, struct map *map,
                                  struct scenery *scenery, struct fault *fault);

/* For a map with no sorted layer. */
static inline struct served_map *atlas_put(struct atlas *atlas, struct text name, struct map *map,
                                           struct fault *fault) {
    return atlas_put_with(atlas, name, map, NULL, fault);
}

/* Makes a sealed draft of the current version the current one, if it differs. */
bool atlas_update(struct atlas *atlas, struct served_map *served, struct map *edited,
                  struct fault *fault);

/* Whether the map's sprites and images may take this many bytes. */
bool atlas_has_sprite_room(const struct atlas *atlas, const struct served_map *served, size_t bytes,
                           struct fault *fault);

/* Takes a reference to a set, which may be the one that the map has, and counts its memory. */
void atlas_put_sprites(struct atlas *atlas, struct served_map *served, struct sprite_set *set);

void atlas_drop(struct atlas *atlas, struct served_map *served);
