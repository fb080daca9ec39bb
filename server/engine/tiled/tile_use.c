/* What happens when a cell or an object shows a tile: its images are read, or found missing. */
#include "engine/tiled/loader.h"

#include "base/list.h"

enum use use_of_layer(const struct map_def *def, const struct layer *layer) {
    bool is_drawn = layer->tint != 0;
    for (; is_drawn && layer->parent != LAYER_NO_PARENT; layer = &def->layers[layer->parent])
        is_drawn = layer->visible;
    return is_drawn && layer->visible ? USE_DRAWN : USE_HIDDEN;
}

bool charge_tile(struct loader *loader) {
    return ++loader->used.tiles <= TILED_MAX_TILES ||
           FAIL(loader->fault, ISOBAKE_TOO_LARGE,
                "the tilesets have more than %d tiles and frames of animations", TILED_MAX_TILES);
}

static void show_marker(struct tile *tile, struct problem *problem) {
    tile->source = &problem->marker;
    tile->image = (struct image){.w = problem->marker.w, .h = problem->marker.h};
    tile->source_x = tile->source_y = tile->offset_x = tile->offset_y = 0;
    tile->draw_w = tile->draw_h = 0;
    tile->is_from_sheet = false;
    tile->is_missing = true;
}

struct tile *add_missing_tile(struct loader *loader, uint32_t id, struct problem *problem) {
    struct tileset *set = &loader->def->tileset;
    struct tile *tile = tileset_find(set, id);
    if (!tile && charge_tile(loader))
        tile = tileset_add(set, id, loader->fault);
    if (tile)
        show_marker(tile, problem);
    return tile;
}

static struct problem *problem_of_tileset(const struct loader *loader, uint32_t cell) {
    const struct map_def *def = loader->def;
    uint32_t id = cell & CELL_ID_MASK;
    if (!def->editor_tileset_count || id < def->editor_tilesets->first_id || id > TILESET_MAX_ID)
        return NULL;
    return loader->tilesets[map_def_tileset_of(def, cell) - def->editor_tilesets].problem;
}

bool knows_tile(const struct loader *loader, uint32_t cell) {
    return tileset_find(&loader->def->tileset, cell) || problem_of_tileset(loader, cell);
}

static bool use_image(struct loader *loader, struct tile *tile, enum use use) {
    struct problem *problem = NULL;
    if (!tile->is_missing && !read_pixels(loader, tile->source, &problem))
        return false;
    if (problem)
        show_marker(tile, problem);
    return !tile->is_missing ||
           use_problem(loader, container_of(tile->source, struct problem, marker), use);
}

bool use_tile(struct loader *loader, uint32_t cell, enum use use) {
    struct tileset *set = &loader->def->tileset;
    struct tile *tile = tileset_find(set, cell);
    if (tile && tile->load_use >= use)
        return true;
    struct problem *problem = problem_of_tileset(loader, cell);
    if (problem)
        tile = add_missing_tile(loader, cell & CELL_ID_MASK, problem);
    if (!tile || !use_image(loader, tile, use))
        return false;
    for (uint32_t i = 0; i < tile_frame_count(tile); i++)
        if (!use_image(loader, tile_frame(set, tile, i), use))
            return false;
    tile->load_use = (uint8_t)use;
    return true;
}

bool use_unknown_tile(struct loader *loader, uint32_t cell, enum use use) {
    uint32_t id = cell & CELL_ID_MASK;
    struct problem *problem =
        id <= TILESET_MAX_ID ? note_problem(loader, WARNING_TILE, NULL) : NULL;
    return problem && add_missing_tile(loader, id, problem) && use_tile(loader, cell, use);
}
