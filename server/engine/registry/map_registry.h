/* The maps that the daemon serves, by name. */
#pragma once

#include "base/limits.h"
#include "base/list.h"
#include "engine/cache/stamps.h"
#include "engine/sprites/sorted_layers.h"
#include "engine/sprites/sprite_set.h"

struct map_entry {
    struct list link;
    char name[MAX_NAME_BYTES + 1];
    uint64_t id;     /* outlasts a replacement, but not a drop */
    struct map *map; /* the current version */
    int64_t revision;
    struct edit_history history;
    struct draw_params params; /* the default one */
    const void *busy_editor;   /* the call whose long edit other edits must wait for, or null */
    size_t bytes;

    struct sorted_layers sorted_layers;
    struct sprite_set *sprites; /* null until the first is put */
    const void *sprite_editor;  /* like `busy_editor`, for changes to them */
    size_t sprite_bytes;        /* of both */
};

struct map_registry {
    struct list maps; /* in the order in which their names were first used */
    size_t count, max_count, bytes, max_bytes;
    int64_t last_revision; /* of any map, so that not even dropping one lets its revision fall */
};

void map_registry_init(struct map_registry *maps, size_t max_count, size_t max_bytes);
void map_registry_finish(struct map_registry *maps);

struct map_entry *map_registry_find(const struct map_registry *maps, struct text name);

/* Whether a map of this name and size could be put now. */
bool map_registry_has_room(const struct map_registry *maps, struct text name, size_t bytes,
                           struct fault *fault);

/* Adds or replaces a map. The atlas takes a reference of its own. On success `sorted_layers`, which
 * may be null, is exchanged for the former map's. Sprites stay unless the size of a tile changes.
 */
struct map_entry *map_registry_put_with(struct map_registry *maps, struct text name,
                                        struct map *map, struct sorted_layers *sorted_layers,
                                        struct fault *fault);

/* For a map with no sorted layer. */
static inline struct map_entry *map_registry_put(struct map_registry *maps, struct text name,
                                                 struct map *map, struct fault *fault) {
    return map_registry_put_with(maps, name, map, NULL, fault);
}

/* Makes a sealed draft of the current version the current one, if it differs. */
bool map_registry_update(struct map_registry *maps, struct map_entry *entry, struct map *edited,
                         struct fault *fault);

/* Whether the map's sprites and images may take this many bytes. */
bool map_registry_has_sprite_room(const struct map_registry *maps, const struct map_entry *entry,
                                  size_t bytes, struct fault *fault);

/* Takes a reference to a set, which may be the one that the map has, and counts its memory. */
void map_registry_put_sprites(struct map_registry *maps, struct map_entry *entry,
                              struct sprite_set *set);

void map_registry_drop(struct map_registry *maps, struct map_entry *entry);
