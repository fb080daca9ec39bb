/* The maps that the engine holds, by name. Frame thread only. */
#pragma once

#include "base/limits.h"
#include "engine/cache/stamps.h"
#include "engine/jobs/task.h"
#include "engine/registry/map_builder.h"
#include "engine/sprites/sprite_set.h"

/* A task holds a lock while it changes a copy on another thread, and other changes wait. */
enum map_lock { LOCK_CELLS, LOCK_SPRITES, MAP_LOCKS };

/* One named map. A pointer to it is good until the step that found it returns. */
struct map_entry {
    struct list link;
    char name[MAX_NAME_BYTES + 1];
    uint64_t id;     /* stays when the map is replaced, but not when it is dropped */
    struct map *map; /* the current version */
    int64_t revision;
    struct edit_history history;
    struct draw_params params; /* how it is drawn unless a view says otherwise */
    size_t bytes, art_bytes;   /* the first includes the second, which other maps may share */

    struct sorted_layers sorted_layers;
    struct sprite_set *sprites; /* null until the first is put */
    size_t sprite_bytes;        /* of `sorted_layers` and `sprites` together */

    uint64_t sprite_changes;    /* rises whenever sprites or their images may have changed */
    struct list change_waiters; /* woken by any change of the map or its sprites, or its drop */

    const struct task *lock_holders[MAP_LOCKS];
};

struct map_registry {
    struct list maps; /* in the order in which their names were first used */
    size_t count, max_count, bytes, max_bytes;
    struct shared_set *shared_art;
    size_t art_bytes; /* of all maps; here and in `bytes`, shared art counts once for each map */
    size_t distinct_art_bytes; /* an upper bound on the art's memory, counting shared art once */
    int64_t last_revision; /* of any map, so that not even dropping one lets its revision fall */
    struct sprite_set *shared_images; /* has no sprites; null until the first is put */
    size_t freed_bytes;               /* by edits, since memory was last given back to the system */
    struct list lock_waiters;
    struct task_runner *runner; /* whose background threads free what is large */
};

/* The map that a change is meant for. */
struct map_target {
    struct text name;
    bool checks_revision;
    int64_t revision; /* the change fails with `conflict` unless the map has this one */
};

void map_registry_init(struct map_registry *maps, struct task_runner *runner, size_t max_count,
                       size_t max_bytes);
void map_registry_finish(struct map_registry *maps);

/* What all maps take, with shared art counted once. */
size_t map_registry_bytes(const struct map_registry *maps);

/* Both give null if there is none. The second also fails with `unknown_map`. */
struct map_entry *map_registry_find(const struct map_registry *maps, struct text name);
struct map_entry *map_registry_require(const struct map_registry *maps, struct text name,
                                       struct fault *fault);

/* `entry` is null for a map that does not exist, whose revision is 0. */
bool map_target_check(const struct map_target *target, const struct map_entry *entry,
                      struct fault *fault);

/* Whether a map of this name could be put now, if it had this size and no art. */
bool map_registry_has_room(const struct map_registry *maps, struct text name, size_t bytes,
                           struct fault *fault);

/* Whether its sprites would stay on a map of this definition that replaced it. */
static inline bool map_entry_keeps_sprites(const struct map_entry *entry,
                                           const struct map_def *def) {
    isobake_grid grid = entry->map->def->grid;
    return grid.tile_w == def->grid.tile_w && grid.tile_h == def->grid.tile_h;
}

/* Adds or replaces a map. It takes a reference to the built map, and takes over its sorted layers.
 * Sprites stay unless the size of a tile changes. */
struct map_entry *map_registry_put(struct map_registry *maps, struct text name,
                                   struct built_map *built, struct fault *fault);

/* Makes a sealed draft of the current version the current one, if it differs. */
bool map_registry_update(struct map_registry *maps, struct map_entry *entry, struct map *edited,
                         struct fault *fault);

/* Whether the map's sprites and images may take this many bytes. */
bool map_registry_has_sprite_room(const struct map_registry *maps, const struct map_entry *entry,
                                  size_t bytes, struct fault *fault);

/* Makes `set` the map's sprites, with a new reference, and counts its memory. It may be the set
 * that the map has already. */
void map_registry_put_sprites(struct map_registry *maps, struct map_entry *entry,
                              struct sprite_set *set);

/* Puts the image that new maps start with under a name, or drops it if `image` is null. */
bool map_registry_share_image(struct map_registry *maps, struct text name,
                              struct sprite_image *image, struct fault *fault);

/* Call it after changing the map's sprites in place, to wake those who watch the map. */
void map_entry_note_sprites(struct map_entry *entry);

/* Each drops a reference or finishes a struct, on a background thread if that frees much. */
void map_registry_release_sorted(struct map_registry *maps, struct sorted_layers *sorted_layers);
void map_registry_release_built(struct map_registry *maps, struct built_map *built);
void map_registry_release_sprites(struct map_registry *maps, struct sprite_set *set);

void map_registry_drop(struct map_registry *maps, struct map_entry *entry);

/* What a step returns when a lock that it needs is held. See task_wait(). */
bool map_registry_await_unlock(struct map_registry *maps, struct task *task);

/* Releases the task's locks, and wakes those that wait for any. */
void map_registry_unlock(struct map_registry *maps, const struct task *task);
