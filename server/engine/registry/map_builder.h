/* Makes a map from any of its sources. This is where a new file format comes in. Any thread. */
#pragma once

#include "engine/map/object_write.h"
#include "engine/map/palette.h"
#include "engine/sprites/sorted_layers.h"
#include "engine/sprites/sprite_set.h"
#include "engine/tiled/tiled.h"
#include "engine/worldgen/block_cache.h"
#include "engine/worldgen/worldgen_params.h"

enum map_origin {
    MAP_FROM_GRID,
    MAP_FROM_FILE,
    MAP_FROM_DOCUMENTS,
    MAP_FROM_GENERATOR,
    MAP_FROM_DEMO
};

/* Everything in it is borrowed. */
struct map_spec {
    enum map_origin origin;

    struct palette_grid grid;
    const struct palette *palette; /* for a grid or the generator. Default: the meadow's. */

    const char *path;
    const char *root; /* the folder that files must lie in, or null for anywhere */
    bool lists_files;
    size_t max_bytes;    /* the limit for all maps, to stop a larger one early; 0 for none */
    bool allows_missing; /* draws a marker in place of missing art */
    const struct file_list *served_files; /* for a reload; see tiled.h */
    struct shared_set *shared_art;        /* where equal art is held once, or null */

    struct map_documents documents;
    const struct object_write *objects; /* to put on the map from `documents` */
    size_t object_count;

    struct worldgen_params worldgen;
    struct block_cache *blocks; /* where generated blocks are kept */

    struct text_list sorted;   /* names of the layers to sort with the sprites */
    bool sorted_layers_needed; /* a name that no layer has is an error */
};

struct built_map {
    struct map *map;
    struct sorted_layers sorted_layers;
    struct file_list files; /* those that were read or looked for, even by a load that failed */

    /* The sprites of the map that this one replaces, and a copy of them that uses the new map's art
     * (sprite_handover.h). Both may be null. */
    struct sprite_set *former_sprites, *sprites;
};

/* What a MAP on the command line means: a file, or the built-in demo. */
struct map_spec map_spec_of_path(const char *path);

/* Bytes that the map is sure to take, found much faster than it is built. */
size_t map_spec_least_bytes(const struct map_spec *spec);

/* Fills a zeroed `built`, which must be finished even on failure. It may take long. */
bool map_build(struct built_map *built, const struct map_spec *spec, struct fault *fault);
void built_map_finish(struct built_map *built);
