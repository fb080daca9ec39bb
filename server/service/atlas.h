/* The maps that the daemon serves, by name. */
#pragma once

#include "bakery/stamps.h"
#include "base/list.h"
#include "wire/protocol.h"

struct served_map {
    struct list link;
    char name[PROTOCOL_MAX_NAME + 1];
    uint64_t id; /* outlasts a replacement, but not a drop */
    struct map *map; /* the current version */
    int64_t revision;
    struct history history;
    struct outlook outlook;  /* the default one */
    const void *busy_editor; /* the call whose long edit other edits must wait for, or null */
    size_t bytes;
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

/* Adds or replaces a map. The atlas takes a reference of its own. */
struct served_map *atlas_put(struct atlas *atlas, struct text name, struct map *map,
                             struct fault *fault);

/* Makes a sealed draft of the current version the current one, if it differs. */
bool atlas_update(struct atlas *atlas, struct served_map *served, struct map *edited,
                  struct fault *fault);

void atlas_drop(struct atlas *atlas, struct served_map *served);
