#include "engine/registry/tileset_registry.h"

#include <stdlib.h>

struct shared_tileset *shared_tileset_ref(struct shared_tileset *tileset) {
    if (tileset)
        tileset->references++;
    return tileset;
}

void shared_tileset_unref(struct shared_tileset *tileset) {
    if (!tileset || --tileset->references)
        return;
    document_destroy(tileset->document);
    free(tileset);
}

void tileset_registry_init(struct tileset_registry *registry) {
    *registry = (struct tileset_registry){0};
    list_init(&registry->tilesets);
}

static void unlink_tileset(struct tileset_registry *registry, struct shared_tileset *tileset) {
    if (!tileset)
        return;
    list_remove(&tileset->link);
    registry->count--;
    registry->bytes -= tileset->bytes;
    shared_tileset_unref(tileset);
}

void tileset_registry_finish(struct tileset_registry *registry) {
    list_for_each (link, &registry->tilesets)
        unlink_tileset(registry, container_of(link, struct shared_tileset, link));
}

struct shared_tileset *tileset_registry_find(const struct tileset_registry *registry,
                                             struct text name) {
    list_for_each (link, &registry->tilesets) {
        struct shared_tileset *tileset = container_of(link, struct shared_tileset, link);
        if (text_is(name, tileset->name))
            return tileset;
    }
    return NULL;
}

bool tileset_registry_put(struct tileset_registry *registry, struct text name,
                          struct document *document, size_t max_bytes, struct fault *fault) {
    struct shared_tileset *replaced = tileset_registry_find(registry, name);
    size_t bytes = document_bytes(document);
    if (name.size < 1 || name.size > MAX_NAME_BYTES)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "tileset must be a name of 1 to %d bytes",
                    MAX_NAME_BYTES);
    if (!replaced && registry->count == MAX_SHARED_TILESETS)
        return FAIL(fault, ISOBAKE_TOO_LARGE, "the daemon holds its limit of %d tilesets",
                    MAX_SHARED_TILESETS);
    if (registry->bytes - (replaced ? replaced->bytes : 0) + bytes > max_bytes)
        return FAIL(fault, ISOBAKE_TOO_LARGE,
                    "with tileset '%.*s', the maps and tilesets would pass their limit of memory",
                    TEXT_ARG(name));

    struct shared_tileset *tileset = malloc(sizeof *tileset);
    if (!tileset)
        return fail_no_memory(fault);
    *tileset = (struct shared_tileset){.references = 1, .document = document, .bytes = bytes};
    memcpy(tileset->name, name.bytes, name.size);
    unlink_tileset(registry, replaced);
    list_append(&registry->tilesets, &tileset->link);
    registry->count++;
    registry->bytes += bytes;
    return true;
}

void tileset_registry_drop(struct tileset_registry *registry, struct text name) {
    unlink_tileset(registry, tileset_registry_find(registry, name));
}
