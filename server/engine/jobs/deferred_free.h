/* Freeing something large takes milliseconds, which the frame thread does not have. */
#pragma once

#include "daemon/rpc/service.h"
#include "wire/reader.h"

/* Those of a map that is dropped or replaced, or of a request. Zero is nothing. */
struct remains {
    struct map *map;
    struct sprite_set *sprites;
    struct wire_parser parser;
};

/* Nothing if `entry` is null, or so small that the atlas may as well free it. */
struct remains remains_of(const struct map_entry *entry);

/* Lets go of them in a chore, or at once if there can be none. */
void remains_dispose(struct service *service, struct remains remains);
