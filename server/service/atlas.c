#include "service/atlas.h"

#include <stdlib.h>

void atlas_init(struct atlas *atlas, size_t max_count, size_t max_bytes) {
    *atlas = (struct atlas){.max_count = max_count, .max_bytes = max_bytes};
    list_init(&atlas->maps);
}

void atlas_finish(struct atlas *atlas) {
    list_for_each(link, &atlas->maps)
        atlas_drop(atlas, container_of(link, struct served_map, link));
}

struct served_map *atlas_find(const struct atlas *atlas, struct text name) {
    list_for_each(link, &atlas->maps) {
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

struct served_map *atlas_put(struct atlas *atlas, struct text name, struct map *map,
                             struct fault *fault) {
    if (!atlas_has_room(atlas, name, map_bytes(map), fault))
        return NULL;
    struct served_map *served = atlas_find(atlas, name);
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
    atlas->bytes -= served->bytes;
    map_unref(served->map);
    free(served);
}
