/* What a client knows of one map. The pictures and lists themselves are in its cache. */
#pragma once

#include "scene/held_sprites.h"
#include "scene/place_table.h"

struct held_layer {
    char *name;
    int32_t parent; /* the index of its group, which comes earlier, or -1 */
    int32_t elevation;
    bool is_shown, is_sorted, is_group, has_cells;
};

struct held_layers {
    struct held_layer *items;
    size_t count;
};

/* Zero it to start. */
struct held_map {
    char name[MAX_NAME_BYTES + 1];
    bool is_current; /* the last reply was for the same choices, such as layers, as this view */
    bool is_behind;  /* the client has changed some map since it asked for that reply */

    /* The rest is from the daemon's last reply. The versions are 0 before the first. */
    isobake_grid grid;
    int64_t revision;
    uint64_t version, edits, sprites_version, images_version;
    bool sorted_baked, has_palette;
    int32_t lowest, highest; /* of the ground, in pixels */
    struct box bounds;       /* of the terrain, in tiles */
    struct held_layers layers;
    struct place_table places;
    struct held_sheets sheets;
    struct held_sprites sprites;
    struct box sprites_box; /* the part of the world for which `sprites` was listed */
    bool sprites_thinned, has_all_sprites;
};

void held_layers_finish(struct held_layers *layers);

/* Leaves it zeroed. */
void held_map_finish(struct held_map *map);

/* Whether the entry's stamps are those of the map as the client last heard of it. */
static inline bool held_map_trusts(const struct held_map *map, const struct place_entry *entry) {
    return entry->version && entry->version == map->version &&
           (entry->edits == map->edits || entry->place.level == LEVEL_OF_TILES);
}

/* Whether it holds the sprites of a part of the world. A thinned list does not count for a smaller
 * part, for which the daemon might list sprites that it left out. */
static inline bool held_map_has_sprites(const struct held_map *map, struct box world) {
    return map->has_all_sprites || box_is_empty(world) ||
           (box_encloses(map->sprites_box, world) &&
            (!map->sprites_thinned || box_encloses(world, map->sprites_box)));
}

/* Null for a layer that is not known. */
static inline const char *held_map_layer_name(const struct held_map *map, size_t layer) {
    return layer < map->layers.count ? map->layers.items[layer].name : NULL;
}
