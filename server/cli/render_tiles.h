/* Writes a map as a pyramid of web-map tiles for static hosting, with a page that shows them. */
#pragma once

#include "engine/picture.h"

enum { PYRAMID_MAX_TILES = 1 << 22 };

struct pyramid_options {
    const char *folder;
    struct box box; /* of the world */
    int max_z;
    unsigned workers;
    struct view_request view; /* its layers and time */
};

/* Writes the same tiles that the daemon would serve. Each file is whole or untouched, and the page
 * is written last. The map's sorted layers are taken out of `built`. */
bool render_tiles(struct built_map *built, const struct pyramid_options *options,
                  struct fault *fault);
