/* Decodes a map that a request gives as tilesets and layers. */
#pragma once

#include "daemon/fields/object_fields.h"

enum { MAX_TILESETS_OF_MAP = 1024 };

/* Zero it to start. */
struct sent_map {
    struct document *map;
    const struct document **tilesets; /* in the task's memory, as is `shared` */
    struct shared_tileset **shared;   /* null for a tileset that came with the map */
    size_t tileset_count;
    struct object_writes objects;
};

/* Call it first, on the frame thread. It takes references to the shared tilesets that the request
 * names. */
bool decode_shared_tilesets(struct call *call, struct sent_map *fields);

/* Call it second, on any thread. It decodes the rest of the map into `spec`. The spec borrows from
 * `fields`. */
bool decode_map_documents(struct call *call, struct sent_map *fields, struct map_spec *spec);

/* On the frame thread. */
void sent_map_finish(struct task *task, struct sent_map *fields);
