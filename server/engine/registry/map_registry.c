#include "engine/registry/map_registry.h"

#include <stdlib.h>

void atlas_init(struct atlas *atlas, size_t max_count, size_t max_bytes) {
    *atlas = (struct atlas){.max_count = max_count, .max_bytes = max_bytes};
    list_init(&atlas->maps);
}

void atlas_finish(struct atlas *atlas) {
    list_for_each (link, &atlas->maps)
        atlas_drop(atlas, container_of(link, struct served_map, link));
}

struct served_map *atlas_find(const struct atlas *atlas, struct text name) {
    list_for_each (link, &atlas->maps) {
        struct served_map *served = container_of(link, struct served_map, link);
        if (text_is(name, served->name))
            return served;
    }
    return NULL;
}

static bool check_name(struct text name, struct fault *fault) {
    if (name.size < 1 || name.size > PROTOCOL_MAX_NAME)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "map must be a name of 1 to %d bytes",
                    PROTOCOL_MAX_NAME);
    if (text_valid_prefix(name) != name.size || memchr(name.bytes, '\0', name.size))
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "map must be a name in UTF-8, without a NUL");
    return true;
}

bool atlas_has_room(const struct atlas *atlas, struct text name, size_t bytes,
                    struct fault *fault) {
    if (!check_name(name, fault))
        return false;
    const struct served_map *replaced = atlas_find(atlas, name);
    if (!replaced && atlas->count >= atlas->max_count)
        return FAIL(fault, ISOBAKE_TOO_LARGE, "the daemon holds its limit of %zu maps",
                    atlas->max_count);
    if (atlas->bytes - (replaced ? replaced->bytes : 0) + bytes > atlas->max_bytes)
        return FAIL(fault, ISOBAKE_TOO_LARGE,
                    "with map '%.*s' at %zu MiB, the maps would pass their limit of %zu MiB",
                    TEXT_ARG(name), bytes >> 20, atlas->max_bytes >> 20);
    return true;
}

static void set_version(struct atlas *atlas, struct served_map *served, struct map *map) {
    size_t bytes = map_bytes(map);
    atlas->bytes += bytes - served->bytes;
    served->bytes = bytes;
    map_ref(map);
    map_unref(served->map);
    served->map = map;
    served->revision = ++atlas->last_revision;
}

bool atlas_has_sprite_room(const struct atlas *atlas, const struct served_map *served, size_t bytes,
                           struct fault *fault) {
    return atlas->bytes - served->sprite_bytes + scenery_bytes(&served->scenery) + bytes <=
               atlas->max_bytes ||
           FAIL(fault, ISOBAKE_TOO_LARGE,
                "with the sprites and images of '%s' at %zu MiB, the maps would pass their limit "
                "of %zu MiB",
                served->name, bytes >> 20, atlas->max_bytes >> 20);
}

void atlas_put_sprites(struct atlas *atlas, struct served_map *served, struct sprite_set *set) {
    size_t bytes = sprite_set_bytes(set) + scenery_bytes(&served->scenery);
    atlas->bytes += bytes - served->sprite_bytes;
    served->sprite_bytes = bytes;
    sprite_set_ref(set);
    sprite_set_unref(served->sprites);
    served->sprites = set;
}

/* The sprites that a map's successor starts with. Only those that show tiles depend on its art. */
static bool inherit_sprites(const struct served_map *served, struct plan *plan,
                            struct sprite_set **set, struct fault *fault) {
    *set = NULL;
    if (!served || !served->sprites)
        return true;
    isobake_grid grid = served->map->plan->grid;
    bool fit = grid.tile_w == plan->grid.tile_w && grid.tile_h == plan->grid.tile_h;
    *set = fit && !served->sprites->tile_count
               ? sprite_set_ref(served->sprites)
               : sprite_set_copy(served->sprites, fit, 0, plan, fault);
    return *set != NULL;
}

static void exchange_scenery(struct served_map *served, struct scenery *scenery) {
    struct scenery former = served->scenery;
    served->scenery = scenery ? *scenery : (struct scenery){0};
    if (scenery)
        *scenery = former;
    else
        scenery_finish(&former);
}

struct served_map *atlas_put_with(struct atlas *atlas, struct text name, struct map *map,
                                  struct scenery *scenery, struct fault *fault) {
    if (!atlas_has_room(atlas, name, map_bytes(map), fault))
        return NULL;
    struct served_map *served = atlas_find(atlas, name);
    struct sprite_set *sprites;
    if (!inherit_sprites(served, map->plan, &sprites, fault))
        return NULL;
    if (!served) {
        served = calloc(1, sizeof *served);
        if (!served) {
            fail_no_memory(fault);
            return NULL;
        }
        memcpy(served->name, name.bytes, name.size);
        list_append(&atlas->maps, &served->link);
        atlas->count++;
        served->id = (uint64_t)atlas->last_revision + 1;
    }
    set_version(atlas, served, map);
    served->history.lineage = (uint64_t)served->revision;
    served->outlook = outlook_default(map->plan);
    exchange_scenery(served, scenery);
    atlas_put_sprites(atlas, served, sprites);
    sprite_set_unref(sprites);
    return served;
}

bool atlas_update(struct atlas *atlas, struct served_map *served, struct map *edited,
                  struct fault *fault) {
    if (!edited->differs)
        return true;
    if (!atlas_has_room(atlas, text_of(served->name), map_bytes(edited), fault))
        return false;
    set_version(atlas, served, edited);
    history_add(&served->history, edited->changed);
    return true;
}

void atlas_drop(struct atlas *atlas, struct served_map *served) {
    list_remove(&served->link);
    atlas->count--;
    atlas->bytes -= served->bytes + served->sprite_bytes;
    sprite_set_unref(served->sprites);
    scenery_finish(&served->scenery);
    map_unref(served->map);
    free(served);
}
