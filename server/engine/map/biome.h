/* The built-in palettes. They all give the same meaning to each tile, so a map can change biome. */
#pragma once

#include "engine/map/palette.h"

enum biome { BIOME_MEADOW = 1, BIOME_DESERT, BIOME_TUNDRA, BIOME_VOLCANO, BIOME_COUNT = 4 };

enum biome_tile {
    TILE_GROUND = 1,
    TILE_SCRUB,
    TILE_ROAD,
    TILE_SHORE,
    TILE_SHALLOWS,
    TILE_DEEPS,
    TILE_THICKET,
    TILE_TREE,
    TILE_ROCK,
    TILE_PEAK,
    TILE_FIELD,
    TILE_PAVING,
    TILE_BRIDGE,
    TILE_WALL,
    TILE_GATE,
    TILE_TOWER,
    TILE_HOUSE,
    TILE_CRAG,
    TILE_SEA,
    TILE_PRAIRIE,
    TILE_WOODLAND,
    TILE_HEATH,
    TILE_SCREE,
    TILE_CLIFF,
    TILE_SNOW,
    BIOME_TILE_END,
};

void biome_palette(enum biome biome, struct palette *palette);
