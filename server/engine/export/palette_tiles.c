/* The far walls of pits are painted under the whole layer and from the front to the back, which no
 * tile layer can do. So they become tile objects, on a layer below. */
#include "engine/export/palette_tiles.h"

#include "base/array.h"
#include "engine/map/object_edit.h"
#include "engine/map/palette.h"
#include "engine/map/palette_art.h"

#include <stdlib.h>

enum { WALL_IDS = PALETTE_MAX_TILE + 1 }; /* what the id of a tile's walls adds to its own */

struct palette_scan {
    const struct map *map;
    bool has_height, lacks_memory;
    isobake_tile corner; /* with `has_height`, a corner that has one */
    isobake_tile *pits;  /* sunken tiles whose walls may show */
    size_t pit_count, pit_capacity;
};

static int32_t elevation_at(const struct map *map, int32_t x, int32_t y) {
    const struct tile *tile = tileset_find(&map->def->tileset, map_cell(map, 0, x, y));
    return tile ? tile->elevation : 0;
}

/* The walls and the floor of a pit that is at least as deep hide the wall on that side. */
static bool shows_walls(const struct map *map, isobake_tile tile) {
    int32_t own = elevation_at(map, tile.x, tile.y);
    return own < 0 && (elevation_at(map, tile.x - 1, tile.y) > own ||
                       elevation_at(map, tile.x, tile.y - 1) > own);
}

static void scan_block(const struct block *block, void *context) {
    struct palette_scan *scan = context;
    for (int i = 0; block->heights && i < BLOCK_CORNERS; i++) {
        if (block->heights[i] && !scan->has_height) {
            scan->has_height = true;
            scan->corner = (isobake_tile){block->node.bx * BLOCK_SIZE + i % (BLOCK_SIZE + 1),
                                          block->node.by * BLOCK_SIZE + i / (BLOCK_SIZE + 1)};
        }
    }
    for (int i = 0; i < BLOCK_CELLS && scan->pit_count <= MAP_MAX_OBJECTS; i++) {
        if (!shows_walls(scan->map, block_tile(block, i)))
            continue;
        if (ARRAY_RESERVE(scan->pits, scan->pit_capacity, scan->pit_count + 1))
            scan->pits[scan->pit_count++] = block_tile(block, i);
        else
            scan->lacks_memory = true;
    }
}

static bool check_scan(const struct palette_scan *scan, struct fault *fault) {
    if (scan->has_height)
        return FAIL(fault, ISOBAKE_BAD_REQUEST,
                    "the map has heights, as at (%d, %d), and Tiled's files cannot hold them",
                    scan->corner.x, scan->corner.y);
    if (scan->pit_count > MAP_MAX_OBJECTS)
        return FAIL(fault, ISOBAKE_TOO_LARGE, "more than %d sunken tiles show their walls",
                    MAP_MAX_OBJECTS);
    return !scan->lacks_memory || fail_no_memory(fault);
}

/* Tiled aligns a tileset's images by their bottom edges, so each one reaches down to the same
 * `depth`. */
static struct tile *add_drawn_tile(struct map_def *def, uint32_t id, const struct art *art,
                                   int32_t depth, struct fault *fault) {
    int32_t top = (int32_t)min64(art->y, -def->grid.tile_h);
    struct image image;
    if (!image_init(&image, def->grid.tile_w, depth - top)) {
        fail_no_memory(fault);
        return NULL;
    }
    for (int32_t y = 0; y < art->image.h; y++)
        memcpy(image_row(&image, art->y - top + y) + art->x, image_row(&art->image, y),
               (size_t)art->image.w * sizeof(uint32_t));
    struct source_image *source =
        tileset_add_pixels(&def->tileset, shared_image_create(NULL, 0, image), fault);
    struct tile *tile = source ? tileset_add(&def->tileset, id, fault) : NULL;
    if (tile) {
        tile->source = source;
        tile->image = (struct image){.w = source->w, .h = source->h};
    }
    return tile;
}

static bool put_int(struct properties *properties, const char *name, int64_t value) {
    struct property *property = properties_put(properties, name);
    if (property)
        *property = (struct property){property->name, PROPERTY_INT, .integer = value};
    return property != NULL;
}

static bool draw_tile(struct map_def *def, uint32_t id, const struct tile *entry,
                      struct fault *fault) {
    struct tile_animation *art = palette_art_create(def->grid, entry);
    if (!art)
        return fail_no_memory(fault);
    int32_t depth = def->editor_tilesets->offset_y;
    struct tile *tile = add_drawn_tile(def, id, art->frames[0], depth, fault);
    bool ok = tile &&
              ((put_int(&tile->properties, "cost", entry->cost) &&
                put_int(&tile->properties, "elevation", entry->elevation)) ||
               fail_no_memory(fault)) &&
              (!art->backdrop || add_drawn_tile(def, id + WALL_IDS, art->backdrop, depth, fault));
    tile_animation_destroy(art);
    return ok;
}

static bool draw_tileset(struct map_def *def, const struct tileset *palette, struct fault *fault) {
    struct editor_tileset *tileset = def->editor_tilesets = calloc(1, sizeof *tileset);
    if (!tileset)
        return fail_no_memory(fault);
    def->editor_tileset_count = 1;
    *tileset = (struct editor_tileset){1, CELL_ID_MASK, .align_x = 0.5, .align_y = 1};
    for (uint32_t id = 1; id <= PALETTE_MAX_TILE; id++)
        if (tileset_find(palette, id))
            tileset->offset_y =
                (int32_t)max64(tileset->offset_y, -tileset_find(palette, id)->elevation);
    for (uint32_t id = 1; id <= PALETTE_MAX_TILE; id++)
        if (tileset_find(palette, id) && !draw_tile(def, id, tileset_find(palette, id), fault))
            return false;
    return name_copy(&tileset->name, "palette") || fail_no_memory(fault);
}

static struct map_def *make_def(const struct map_def *original, bool has_pits,
                                struct fault *fault) {
    struct map_def *def = map_def_create(original->grid);
    if (!def) {
        fail_no_memory(fault);
        return NULL;
    }
    def->cells = original->cells;
    def->editor_width = (int32_t)def->cells.x1;
    def->editor_height = (int32_t)def->cells.y1;
    if (draw_tileset(def, &original->tileset, fault) &&
        (!has_pits || map_def_add_layer(def, LAYER_OBJECTS, "pit walls", fault)) &&
        map_def_add_layer(def, LAYER_TILES, original->layers->name, fault)) {
        def->layers->draws_in_file_order = true;
        return def;
    }
    map_def_unref(def);
    return NULL;
}

static int compare_front_first(const void *left, const void *right) {
    const isobake_tile *a = left, *b = right;
    return a->x + a->y != b->x + b->y ? b->x + b->y - (a->x + a->y) : a->x - b->x;
}

static bool add_walls(struct map *map, const struct palette_scan *scan, struct fault *fault) {
    struct object_list *list = object_list_create();
    double unit = map->def->grid.tile_h;
    bool ok = list != NULL;
    qsort(scan->pits, scan->pit_count, sizeof *scan->pits, compare_front_first);
    for (size_t i = 0; ok && i < scan->pit_count; i++) {
        isobake_tile pit = scan->pits[i];
        struct map_object *wall = object_create();
        ok = wall && object_list_add(list, wall);
        if (ok) {
            wall->id = map->next_object_id++;
            wall->cell = (map_cell(scan->map, 0, pit.x, pit.y) & CELL_ID_MASK) + WALL_IDS;
            wall->shape = (struct shape){SHAPE_TILE, (pit.x + 1) * unit, .y = (pit.y + 1) * unit};
        }
        object_unref(wall);
    }
    if (ok)
        return map_set_objects(map, 0, list, fault);
    object_list_unref(list);
    return fail_no_memory(fault);
}

struct map *map_with_drawn_tiles(const struct map *palette_map, struct fault *fault) {
    struct palette_scan scan = {.map = palette_map};
    block_tree_each_block(&palette_map->trees[0], scan_block, &scan);
    struct map_def *def =
        check_scan(&scan, fault) ? make_def(palette_map->def, scan.pit_count, fault) : NULL;
    struct map *map = def ? map_create(def, fault) : NULL;
    if (map)
        map->trees[map->def->layer_count - 1] = block_tree_share(&palette_map->trees[0]);
    if (map && scan.pit_count && !add_walls(map, &scan, fault)) {
        map_unref(map);
        map = NULL;
    }
    free(scan.pits);
    return map;
}
