#include "engine/registry/map_registry.h"

#include <stdlib.h>

void map_registry_init(struct map_registry *maps, size_t max_count, size_t max_bytes) {
    *maps = (struct map_registry){.max_count = max_count, .max_bytes = max_bytes};
    list_init(&maps->maps);
}

void map_registry_finish(struct map_registry *maps) {
    list_for_each (link, &maps->maps)
        map_registry_drop(maps, container_of(link, struct map_entry, link));
}

struct map_entry *map_registry_find(const struct map_registry *maps, struct text name) {
    list_for_each (link, &maps->maps) {
        struct map_entry *entry = container_of(link, struct map_entry, link);
        if (text_is(name, entry->name))
            return entry;
    }
    return NULL;
}

static bool check_name(struct text name, struct fault *fault) {
    if (name.size < 1 || name.size > MAX_NAME_BYTES)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "map must be a name of 1 to %d bytes",
                    MAX_NAME_BYTES);
    if (text_valid_prefix(name) != name.size || memchr(name.bytes, '\0', name.size))
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "map must be a name in UTF-8, without a NUL");
    return true;
}

bool map_registry_has_room(const struct map_registry *maps, struct text name, size_t bytes,
                           struct fault *fault) {
    if (!check_name(name, fault))
        return false;
    const struct map_entry *replaced = map_registry_find(maps, name);
    if (!replaced && maps->count >= maps->max_count)
        return FAIL(fault, ISOBAKE_TOO_LARGE, "the daemon holds its limit of %zu maps",
                    maps->max_count);
    if (maps->bytes - (replaced ? replaced->bytes : 0) + bytes > maps->max_bytes)
        return FAIL(fault, ISOBAKE_TOO_LARGE,
                    "with map '%.*s' at %zu MiB, the maps would pass their limit of %zu MiB",
                    TEXT_ARG(name), bytes >> 20, maps->max_bytes >> 20);
    return true;
}

static void set_version(struct map_registry *maps, struct map_entry *entry, struct map *map) {
    size_t bytes = map_bytes(map);
    maps->bytes += bytes - entry->bytes;
    entry->bytes = bytes;
    map_ref(map);
    map_unref(entry->map);
    entry->map = map;
    entry->revision = ++maps->last_revision;
}

bool map_registry_has_sprite_room(const struct map_registry *maps, const struct map_entry *entry,
                                  size_t bytes, struct fault *fault) {
    return maps->bytes - entry->sprite_bytes + sorted_layers_bytes(&entry->sorted_layers) + bytes <=
               maps->max_bytes ||
           FAIL(fault, ISOBAKE_TOO_LARGE,
                "with the sprites and images of '%s' at %zu MiB, the maps would pass their limit "
                "of %zu MiB",
                entry->name, bytes >> 20, maps->max_bytes >> 20);
}

void map_registry_put_sprites(struct map_registry *maps, struct map_entry *entry,
                              struct sprite_set *set) {
    size_t bytes = sprite_set_bytes(set) + sorted_layers_bytes(&entry->sorted_layers);
    maps->bytes += bytes - entry->sprite_bytes;
    entry->sprite_bytes = bytes;
    sprite_set_ref(set);
    sprite_set_unref(entry->sprites);
    entry->sprites = set;
}

/* The sprites that a map's successor starts with. Only those that show tiles depend on its art. */
static bool inherit_sprites(const struct map_entry *entry, struct map_def *def,
                            struct sprite_set **set, struct fault *fault) {
    *set = NULL;
    if (!entry || !entry->sprites)
        return true;
    isobake_grid grid = entry->map->def->grid;
    bool fit = grid.tile_w == def->grid.tile_w && grid.tile_h == def->grid.tile_h;
    *set = fit && !entry->sprites->tile_count ? sprite_set_ref(entry->sprites)
                                              : sprite_set_copy(entry->sprites, fit, 0, def, fault);
    return *set != NULL;
}

static void exchange_scenery(struct map_entry *entry, struct sorted_layers *sorted_layers) {
    struct sorted_layers former = entry->sorted_layers;
    entry->sorted_layers = sorted_layers ? *sorted_layers : (struct sorted_layers){0};
    if (sorted_layers)
        *sorted_layers = former;
    else
        sorted_layers_finish(&former);
}

struct map_entry *map_registry_put_with(struct map_registry *maps, struct text name,
                                        struct map *map, struct sorted_layers *sorted_layers,
                                        struct fault *fault) {
    if (!map_registry_has_room(maps, name, map_bytes(map), fault))
        return NULL;
    struct map_entry *entry = map_registry_find(maps, name);
    struct sprite_set *sprites;
    if (!inherit_sprites(entry, map->def, &sprites, fault))
        return NULL;
    if (!entry) {
        entry = calloc(1, sizeof *entry);
        if (!entry) {
            fail_no_memory(fault);
            return NULL;
        }
        memcpy(entry->name, name.bytes, name.size);
        list_append(&maps->maps, &entry->link);
        maps->count++;
        entry->id = (uint64_t)maps->last_revision + 1;
    }
    set_version(maps, entry, map);
    entry->history.load_id = (uint64_t)entry->revision;
    entry->params = draw_params_default(map->def);
    exchange_scenery(entry, sorted_layers);
    map_registry_put_sprites(maps, entry, sprites);
    sprite_set_unref(sprites);
    return entry;
}

bool map_registry_update(struct map_registry *maps, struct map_entry *entry, struct map *edited,
                         struct fault *fault) {
    if (!edited->differs)
        return true;
    if (!map_registry_has_room(maps, text_of(entry->name), map_bytes(edited), fault))
        return false;
    set_version(maps, entry, edited);
    edit_history_add(&entry->history, edited->changed);
    return true;
}

void map_registry_drop(struct map_registry *maps, struct map_entry *entry) {
    list_remove(&entry->link);
    maps->count--;
    maps->bytes -= entry->bytes + entry->sprite_bytes;
    sprite_set_unref(entry->sprites);
    sorted_layers_finish(&entry->sorted_layers);
    map_unref(entry->map);
    free(entry);
}
