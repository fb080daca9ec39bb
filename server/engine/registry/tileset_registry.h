/* Tilesets that clients sent once, for many maps to use. Frame thread only.
 *
 * One is kept as its document, with its images still packed. Each map loads it as it would a file,
 * so replacing or dropping it changes no map. */
#pragma once

#include "base/limits.h"
#include "base/list.h"
#include "engine/tiled/document.h"

enum { MAX_SHARED_TILESETS = 1024 };

struct shared_tileset {
    struct list link;
    unsigned references;
    char name[MAX_NAME_BYTES + 1];
    struct document *document; /* any thread may read it while a reference is held */
    size_t bytes;
};

struct tileset_registry {
    struct list tilesets;
    size_t count, bytes;
};

/* Both accept null. */
struct shared_tileset *shared_tileset_ref(struct shared_tileset *tileset);
void shared_tileset_unref(struct shared_tileset *tileset);

void tileset_registry_init(struct tileset_registry *registry);
void tileset_registry_finish(struct tileset_registry *registry);

/* Null if there is none. */
struct shared_tileset *tileset_registry_find(const struct tileset_registry *registry,
                                             struct text name);

/* Adds or replaces one, if they all then take at most `max_bytes`. On success it owns the document.
 */
bool tileset_registry_put(struct tileset_registry *registry, struct text name,
                          struct document *document, size_t max_bytes, struct fault *fault);

/* An unknown name is no error. */
void tileset_registry_drop(struct tileset_registry *registry, struct text name);
