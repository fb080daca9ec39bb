/* The tilesets of maps that are made in code. A map from Tiled brings its own. */
#pragma once

#include "layout.h"

#include <isobake/client.h>

enum {
    TILESETS = 3,
    FIRST_GROUND = 1,
    FIRST_FLAGSTONE = FIRST_GROUND + ROW_FLAGSTONES * GROUND_COLUMNS,
    FIRST_PROP = FIRST_GROUND + GROUND_ROWS * GROUND_COLUMNS,
    FIRST_OBJECT = FIRST_PROP + PROPS,
};

/* How a map refers to them, once they are sent. */
extern const isobake_tileset tilesets[TILESETS];

bool tilesets_send(isobake_client *client);
