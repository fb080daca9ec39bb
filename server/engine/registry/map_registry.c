#include "engine/registry/map_registry.h"

#include "engine/jobs/deferred_free.h"

#include <inttypes.h>
#include <stdlib.h>

void map_registry_init(struct map_registry *maps, struct task_runner *runner, size_t max_count,
                       size_t max_bytes) {
    *maps = (struct map_registry){.max_count = max_count, .max_bytes = max_bytes, .runner = runner};
    list_init(&maps->maps);
    list_init(&maps->lock_waiters);
}

void map_registry_finish(struct map_registry *maps) {
    list_for_each (link, &maps->maps)
        map_registry_drop(maps, container_of(link, struct map_entry, link));
    sprite_set_unref(maps->shared_images);
}

/* The bytes of all maps' art, with shared art counted once, as the least of three upper bounds:
 * `sum`, `bound` and the size of the shared set. That set also holds the art of maps that are being
 * built or freed. */
static size_t distinct_art(const struct map_registry *maps, size_t sum, size_t bound) {
    size_t held = maps->shared_art ? shared_set_bytes(maps->shared_art) : sum;
    size_t least = sum < bound ? sum : bound;
    return held < least ? held : least;
}

size_t map_registry_bytes(const struct map_registry *maps) {
    return maps->bytes - maps->art_bytes +
           distinct_art(maps, maps->art_bytes, maps->distinct_art_bytes);
}

/* distinct_art() as it would be if `map` replaced the entry's. An edit keeps the art that the map
 * had, so only its growth is added. */
static size_t distinct_art_with(const struct map_registry *maps, const struct map_entry *entry,
                                const struct map *map) {
    size_t former = entry ? entry->art_bytes : 0, own = map ? map_art_bytes(map) : 0;
    bool is_edit = map && entry && entry->map && entry->map->def == map->def;
    size_t added = !is_edit ? own : own > former ? own - former : 0;
    return distinct_art(maps, maps->art_bytes - former + own, maps->distinct_art_bytes + added);
}

struct map_entry *map_registry_find(const struct map_registry *maps, struct text name) {
    list_for_each (link, &maps->maps) {
        struct map_entry *entry = container_of(link, struct map_entry, link);
        if (text_is(name, entry->name))
            return entry;
    }
    return NULL;
}

struct map_entry *map_registry_require(const struct map_registry *maps, struct text name,
                                       struct fault *fault) {
    struct map_entry *entry = map_registry_find(maps, name);
    if (!entry)
        fault_set(fault, ISOBAKE_UNKNOWN_MAP, "there is no map '%.*s'", TEXT_ARG(name));
    return entry;
}

bool map_target_check(const struct map_target *target, const struct map_entry *entry,
                      struct fault *fault) {
    int64_t current = entry ? entry->revision : 0;
    return !target->checks_revision || target->revision == current ||
           FAIL(fault, ISOBAKE_CONFLICT,
                "if_revision is %" PRId64 ", but the map's revision is %" PRId64, target->revision,
                current);
}

static void unref_map(void *map) {
    map_unref(map);
}

static void unref_sprites(void *set) {
    sprite_set_unref(set);
}

static struct thread_pool *pool_for_freeing(const struct map_registry *maps, size_t bytes) {
    return pool_if_large(maps->runner->background, bytes);
}

static void release_map(struct map_registry *maps, struct map *map) {
    deferred_free(pool_for_freeing(maps, map ? map_bytes(map) : 0), unref_map, map);
}

static void finish_sorted_layers(void *sorted_layers) {
    sorted_layers_finish(sorted_layers);
}

void map_registry_release_sorted(struct map_registry *maps, struct sorted_layers *sorted_layers) {
    deferred_finish(pool_for_freeing(maps, sorted_layers_bytes(sorted_layers)),
                    finish_sorted_layers, sorted_layers, sizeof *sorted_layers);
}

void map_registry_release_built(struct map_registry *maps, struct built_map *built) {
    map_registry_release_sorted(maps, &built->sorted_layers);
    if (built->map && built->map->references == 1) { /* it was refused */
        release_map(maps, built->map);
        built->map = NULL;
    }
    built_map_finish(built);
}

void map_registry_release_sprites(struct map_registry *maps, struct sprite_set *set) {
    bool is_last = set && set->references == 1;
    deferred_free(pool_for_freeing(maps, is_last ? sprite_set_bytes(set) : 0), unref_sprites, set);
}

static bool check_name(struct text name, struct fault *fault) {
    if (name.size < 1 || name.size > MAX_NAME_BYTES)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "map must be a name of 1 to %d bytes",
                    MAX_NAME_BYTES);
    if (text_valid_prefix(name) != name.size || memchr(name.bytes, '\0', name.size))
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "map must be a name in UTF-8, without a NUL");
    return true;
}

/* `bytes` includes the art of `map`, which is null while it has not been built. */
static bool has_room(const struct map_registry *maps, struct text name, const struct map *map,
                     size_t bytes, struct fault *fault) {
    if (!check_name(name, fault))
        return false;
    const struct map_entry *replaced = map_registry_find(maps, name);
    if (!replaced && maps->count >= maps->max_count)
        return FAIL(fault, ISOBAKE_TOO_LARGE, "the daemon holds its limit of %zu maps",
                    maps->max_count);
    size_t without_art = maps->bytes - maps->art_bytes + bytes - (map ? map_art_bytes(map) : 0) -
                         (replaced ? replaced->bytes - replaced->art_bytes : 0);
    return without_art + distinct_art_with(maps, replaced, map) <= maps->max_bytes ||
           FAIL(fault, ISOBAKE_TOO_LARGE,
                "with map '%.*s' at %zu MiB, the maps would pass their limit of %zu MiB",
                TEXT_ARG(name), bytes >> 20, maps->max_bytes >> 20);
}

bool map_registry_has_room(const struct map_registry *maps, struct text name, size_t bytes,
                           struct fault *fault) {
    return has_room(maps, name, NULL, bytes, fault);
}

/* Returns the former version, for the caller to release. */
static struct map *set_version(struct map_registry *maps, struct map_entry *entry,
                               struct map *map) {
    size_t art_bytes = map_art_bytes(map), bytes = map_bytes(map);
    maps->distinct_art_bytes = distinct_art_with(maps, entry, map);
    maps->bytes += bytes - entry->bytes;
    entry->bytes = bytes;
    maps->art_bytes += art_bytes - entry->art_bytes;
    entry->art_bytes = art_bytes;
    struct map *former = entry->map;
    entry->map = map_ref(map);
    entry->revision = ++maps->last_revision;
    return former;
}

bool map_registry_has_sprite_room(const struct map_registry *maps, const struct map_entry *entry,
                                  size_t bytes, struct fault *fault) {
    size_t others = map_registry_bytes(maps) - entry->sprite_bytes;
    return others + sorted_layers_bytes(&entry->sorted_layers) + bytes <= maps->max_bytes ||
           FAIL(fault, ISOBAKE_TOO_LARGE,
                "with the sprites and images of '%s' at %zu MiB, the maps would pass their limit "
                "of %zu MiB",
                entry->name, bytes >> 20, maps->max_bytes >> 20);
}

void map_entry_note_sprites(struct map_entry *entry) {
    entry->sprite_changes++;
    task_wake_all(&entry->change_waiters);
}

void map_registry_put_sprites(struct map_registry *maps, struct map_entry *entry,
                              struct sprite_set *set) {
    size_t bytes = sprite_set_bytes(set) + sorted_layers_bytes(&entry->sorted_layers);
    maps->bytes += bytes - entry->sprite_bytes;
    entry->sprite_bytes = bytes;
    sprite_set_ref(set);
    map_registry_release_sprites(maps, entry->sprites);
    entry->sprites = set;
    map_entry_note_sprites(entry);
}

bool map_registry_share_image(struct map_registry *maps, struct text name,
                              struct sprite_image *image, struct fault *fault) {
    const struct sprite_image *former = sprite_set_image(maps->shared_images, name);
    size_t bytes = maps->bytes + (image ? sprite_image_bytes(image) : 0) -
                   (former ? sprite_image_bytes(former) : 0);
    if (image ? former && former->hash == image->hash : !former)
        return true;
    if (bytes > maps->bytes && map_registry_bytes(maps) + bytes - maps->bytes > maps->max_bytes)
        return FAIL(fault, ISOBAKE_TOO_LARGE,
                    "with image '%.*s', the maps would pass their limit of %zu MiB", TEXT_ARG(name),
                    maps->max_bytes >> 20);
    if (!maps->shared_images &&
        !(maps->shared_images = sprite_set_copy(NULL, false, 0, NULL, fault)))
        return false;
    if (!former && maps->shared_images->image_count >= SPRITE_MAX_IMAGES)
        return FAIL(fault, ISOBAKE_TOO_LARGE, "the daemon holds its limit of %d shared images",
                    SPRITE_MAX_IMAGES);
    if (!image)
        sprite_set_drop_image(maps->shared_images, name);
    else if (!sprite_set_put_image(maps->shared_images, image, NULL))
        return fail_no_memory(fault);
    maps->bytes = bytes;
    return true;
}

/* The sprites that a map's successor starts with. Only those that show tiles depend on its art. */
static bool inherit_sprites(const struct map_registry *maps, const struct map_entry *entry,
                            struct built_map *built, struct sprite_set **set, struct fault *fault) {
    struct map_def *def = built->map->def;
    *set = NULL;
    if (!entry || !entry->sprites)
        return !maps->shared_images ||
               (*set = sprite_set_copy(maps->shared_images, false, 0, def, fault));
    if (built->sprites && built->former_sprites == entry->sprites) {
        /* This leaves the last reference to the entry, which frees it on another thread. */
        sprite_set_unref(built->former_sprites);
        built->former_sprites = NULL;
        *set = sprite_set_ref(built->sprites);
        return true;
    }
    bool fit = map_entry_keeps_sprites(entry, def);
    *set = fit && !entry->sprites->tile_count ? sprite_set_ref(entry->sprites)
                                              : sprite_set_copy(entry->sprites, fit, 0, def, fault);
    return *set != NULL;
}

struct map_entry *map_registry_put(struct map_registry *maps, struct text name,
                                   struct built_map *built, struct fault *fault) {
    struct map *map = built->map;
    if (!has_room(maps, name, map, map_bytes(map), fault))
        return NULL;
    struct map_entry *entry = map_registry_find(maps, name);
    struct sprite_set *sprites;
    if (!inherit_sprites(maps, entry, built, &sprites, fault))
        return NULL;
    if (!entry) {
        entry = calloc(1, sizeof *entry);
        if (!entry) {
            sprite_set_unref(sprites);
            fail_no_memory(fault);
            return NULL;
        }
        memcpy(entry->name, name.bytes, name.size);
        list_init(&entry->change_waiters);
        list_append(&maps->maps, &entry->link);
        maps->count++;
        entry->id = (uint64_t)maps->last_revision + 1;
    }
    release_map(maps, set_version(maps, entry, map));
    entry->history.load_id = (uint64_t)entry->revision;
    entry->params = draw_params_default(map->def);
    map_registry_release_sorted(maps, &entry->sorted_layers);
    entry->sorted_layers = built->sorted_layers;
    built->sorted_layers = (struct sorted_layers){0};
    map_registry_put_sprites(maps, entry, sprites);
    sprite_set_unref(sprites);
    return entry;
}

/* An estimate of the bytes that an edit copied, which the two versions do not share. */
static size_t bytes_rewritten(const struct map *former, const struct map *edited) {
    size_t bytes = 0;
    for (size_t layer = 0; layer < edited->def->layer_count; layer++) {
        const struct object_list *objects = map_objects(former, layer);
        bytes += edited->trees[layer].new_bytes +
                 (objects != map_objects(edited, layer) ? objects->data_bytes : 0);
    }
    return bytes;
}

bool map_registry_update(struct map_registry *maps, struct map_entry *entry, struct map *edited,
                         struct fault *fault) {
    if (!edited->differs)
        return true;
    if (!has_room(maps, text_of(entry->name), edited, map_bytes(edited), fault))
        return false;
    size_t before = entry->bytes;
    struct map *former = set_version(maps, entry, edited);
    maps->freed_bytes += before > entry->bytes ? before - entry->bytes : 0;
    size_t garbage = maps->freed_bytes + bytes_rewritten(former, edited);
    maps->freed_bytes = garbage >= DEFERRED_FREE_BYTES ? 0 : maps->freed_bytes;
    deferred_free(pool_for_freeing(maps, garbage), unref_map, former);
    edit_history_add(&entry->history, &edited->changed);
    task_wake_all(&entry->change_waiters);
    return true;
}

void map_registry_drop(struct map_registry *maps, struct map_entry *entry) {
    list_remove(&entry->link);
    task_wake_all(&entry->change_waiters);
    maps->count--;
    maps->art_bytes -= entry->art_bytes;
    maps->bytes -= entry->bytes + entry->sprite_bytes;
    map_registry_release_sprites(maps, entry->sprites);
    map_registry_release_sorted(maps, &entry->sorted_layers);
    release_map(maps, entry->map);
    free(entry);
}

bool map_registry_await_unlock(struct map_registry *maps, struct task *task) {
    /* The client's other requests need not wait for this lock. */
    task_pass_turn(task);
    return task_wait(task, &maps->lock_waiters, NO_DEADLINE);
}

void map_registry_unlock(struct map_registry *maps, const struct task *task) {
    list_for_each (link, &maps->maps) {
        struct map_entry *entry = container_of(link, struct map_entry, link);
        for (int lock = 0; lock < MAP_LOCKS; lock++)
            if (entry->lock_holders[lock] == task)
                entry->lock_holders[lock] = NULL;
    }
    task_wake_all(&maps->lock_waiters);
}
