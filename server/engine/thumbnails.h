/* Small pictures of a map's tiles, for an editor to offer. */
#pragma once

#include "engine/engine.h"

enum { THUMBNAIL_MAX_SIDE = 128, THUMBNAILS_MAX = 256 };

struct thumbnails_request {
    struct text map;
    uint32_t first; /* the least id */
    size_t count;   /* from 1 to THUMBNAILS_MAX */
};

struct thumbnail {
    uint32_t tile;
    uint8_t *png; /* null if the tile has no ink, or its image cannot be used */
    size_t size;
};

struct thumbnails_result {
    struct thumbnail items[THUMBNAILS_MAX]; /* by rising id */
    size_t count;
    uint32_t next; /* the id of the tile after those, or 0 */
};

/* It ends on a background thread. */
bool engine_thumbnails(struct task *task, const struct thumbnails_request *request,
                       struct thumbnails_result *result);
