#include "engine/map/map_def.h"

#include "base/array.h"
#include "geometry/grid.h"

#include <stdlib.h>
#include <string.h>

struct map_def *map_def_create(isobake_grid grid) {
    struct map_def *def = calloc(1, sizeof *def);
    if (def) {
        atomic_init(&def->references, 1);
        def->grid = def->editor_grid = def->tileset.grid = grid;
    }
    return def;
}

struct map_def *map_def_ref(struct map_def *def) {
    atomic_fetch_add(&def->references, 1);
    return def;
}

static void layer_finish(struct layer *layer) {
    free(layer->own.blend_mode);
    free(layer->class_name);
    free(layer->name);
    properties_finish(&layer->properties);
}

static void editor_tileset_finish(struct editor_tileset *tileset) {
    free(tileset->name);
    free(tileset->class_name);
    properties_finish(&tileset->properties);
}

void map_def_unref(struct map_def *def) {
    if (!def || atomic_fetch_sub(&def->references, 1) != 1)
        return;
    for (size_t i = 0; i < def->animation_count; i++)
        tile_animation_destroy(def->animations[i]);
    for (size_t i = 0; i < def->layer_count; i++)
        layer_finish(&def->layers[i]);
    for (size_t i = 0; i < def->editor_tileset_count; i++)
        editor_tileset_finish(&def->editor_tilesets[i]);
    free(def->editor_tilesets);
    free(def->class_name);
    for (size_t i = 0; i < def->warning_count; i++)
        free(def->warnings[i].message);
    free(def->warnings);
    free(def->animations);
    free(def->layers);
    tileset_finish(&def->tileset);
    properties_finish(&def->properties);
    free(def);
}

struct layer *map_def_add_layer(struct map_def *def, enum layer_kind kind, const char *name,
                                struct fault *fault) {
    if (def->layer_count == MAP_MAX_LAYERS) {
        fault_set(fault, ISOBAKE_TOO_LARGE, "the map has more than %d layers", MAP_MAX_LAYERS);
        return NULL;
    }
    char *copy = strdup(name);
    if (!copy || !ARRAY_RESERVE(def->layers, def->layer_capacity, def->layer_count + 1)) {
        free(copy);
        fail_no_memory(fault);
        return NULL;
    }
    struct layer *layer = &def->layers[def->layer_count++];
    *layer =
        (struct layer){.kind = kind,
                       .name = copy,
                       .parent = LAYER_NO_PARENT,
                       .visible = true,
                       .own = {.opacity = 1, .parallax_x = 1, .parallax_y = 1, .tint = PIXEL_WHITE},
                       .tint = PIXEL_WHITE};
    return layer;
}

bool map_def_add_warning(struct map_def *def, const char *kind, const char *message) {
    bool has_room = def->warning_count < MAP_MAX_WARNINGS &&
                    ARRAY_RESERVE(def->warnings, def->warning_capacity, def->warning_count + 1);
    char *copy = has_room ? strdup(message) : NULL;
    if (copy)
        def->warnings[def->warning_count++] = (struct map_warning){kind, copy};
    else
        def->warnings_omitted++;
    return copy != NULL;
}

const struct editor_tileset *map_def_tileset_of(const struct map_def *def, uint32_t cell) {
    static const struct editor_tileset none = {.align_x = 0.5, .align_y = 1};
    if (!def->editor_tileset_count)
        return &none; /* the tile is a marker */
    size_t low = 0, high = def->editor_tileset_count - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if ((cell & CELL_ID_MASK) < def->editor_tilesets[middle].end_id)
            high = middle;
        else
            low = middle + 1;
    }
    return &def->editor_tilesets[low];
}

bool map_def_keep_animation(struct map_def *def, struct tile_animation *animation,
                            struct fault *fault) {
    if (!animation ||
        !ARRAY_RESERVE(def->animations, def->animation_capacity, def->animation_count + 1)) {
        tile_animation_destroy(animation);
        return fail_no_memory(fault);
    }
    def->animations[def->animation_count++] = animation;
    for (uint32_t i = 0; i < animation->frame_count; i++)
        tileset_count_art(&def->tileset, animation->frames[i]->bytes);
    return true;
}

static size_t text_bytes(const char *name, const char *class_name,
                         const struct properties *properties) {
    return strlen(name_or_empty(name)) + strlen(name_or_empty(class_name)) +
           properties_bytes(properties);
}

void map_def_count_data(struct map_def *def) {
    size_t bytes = text_bytes(NULL, def->class_name, &def->properties);
    for (size_t i = 0; i < def->layer_count; i++) {
        const struct layer *layer = &def->layers[i];
        bytes += text_bytes(layer->name, layer->class_name, &layer->properties);
    }
    for (size_t i = 0; i < def->editor_tileset_count; i++) {
        const struct editor_tileset *tileset = &def->editor_tilesets[i];
        bytes += text_bytes(tileset->name, tileset->class_name, &tileset->properties);
    }
    for (size_t id = 0; id < def->tileset.capacity; id++) {
        const struct tile *tile = def->tileset.tiles[id];
        bytes += tile ? text_bytes(NULL, tile->class_name, &tile->properties) : 0;
        for (size_t i = 0; tile && i < tile->shape_count; i++)
            bytes += object_bytes(tile->shapes[i]);
    }
    def->data_bytes = bytes;
}

static bool staggers_rows(const struct map_def *def) {
    return def->stagger == STAGGER_Y_ODD || def->stagger == STAGGER_Y_EVEN;
}

static bool shifts_even(const struct map_def *def) {
    return def->stagger == STAGGER_X_EVEN || def->stagger == STAGGER_Y_EVEN;
}

/* Both directions go through a tile's place on screen in half tiles: x - y across, x + y down. */
isobake_tile map_def_cell_to_tile(const struct map_def *def, int32_t column, int32_t row) {
    if (def->stagger == STAGGER_NONE)
        return (isobake_tile){column, row};
    if (def->stagger == STAGGER_ORTHOGONAL)
        return (isobake_tile){row + column, row - column};
    int64_t even = shifts_even(def), across = column, down = row;
    if (staggers_rows(def))
        across = 2 * across + ((row & 1) ^ even);
    else
        down = 2 * down + ((column & 1) ^ even);
    across -= even;
    return (isobake_tile){(int32_t)((down + across) / 2), (int32_t)((down - across) / 2)};
}

isobake_tile map_def_tile_to_cell(const struct map_def *def, int32_t x, int32_t y) {
    if (def->stagger == STAGGER_NONE)
        return (isobake_tile){x, y};
    int64_t across = (int64_t)x - y + shifts_even(def), down = (int64_t)x + y;
    if (def->stagger == STAGGER_ORTHOGONAL)
        return (isobake_tile){(int32_t)floor_div(across, 2), (int32_t)floor_div(down, 2)};
    if (staggers_rows(def))
        return (isobake_tile){(int32_t)floor_div(across, 2), (int32_t)down};
    return (isobake_tile){(int32_t)across, (int32_t)floor_div(down, 2)};
}

int32_t map_def_stagger_shift(const struct map_def *def) {
    if (def->stagger == STAGGER_NONE)
        return 0;
    return shifts_even(def) ? -def->grid.tile_w : -def->grid.tile_w / 2;
}

bool map_def_contains(const struct map_def *def, int64_t x, int64_t y) {
    if (x < -GRID_LIMIT || x > GRID_LIMIT || y < -GRID_LIMIT || y > GRID_LIMIT)
        return false;
    isobake_tile cell = map_def_tile_to_cell(def, (int32_t)x, (int32_t)y);
    return def->infinite || box_contains(def->cells, cell.x, cell.y);
}

struct box map_def_bounds_of_cells(const struct map_def *def, struct box cells) {
    struct box bounds = {0};
    /* The extremes lie at the corners, in a shifted line or in the one beside it. */
    const int64_t columns[] = {cells.x0, cells.x0 + 1, cells.x1 - 2, cells.x1 - 1};
    const int64_t rows[] = {cells.y0, cells.y0 + 1, cells.y1 - 2, cells.y1 - 1};
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        for (size_t j = 0; j < COUNT_OF(rows); j++) {
            if (!box_contains(cells, columns[i], rows[j]))
                continue;
            isobake_tile tile = map_def_cell_to_tile(def, (int32_t)columns[i], (int32_t)rows[j]);
            bounds = box_union(bounds, (struct box){tile.x, tile.y, tile.x + 1, tile.y + 1});
        }
    }
    return bounds;
}
