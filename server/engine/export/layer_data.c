/* A tile layer's cells: all of the map's rectangle, or else the chunks that hold any. */
#include "engine/export/exporter.h"

#include "base/array.h"

#include <stdlib.h>

struct chunk_list {
    const struct map_def *def;
    isobake_tile *corners; /* in the editor's cells, with repeats */
    size_t count, capacity;
    bool has_cell_outside, lacks_memory;
};

static void note_chunk(struct chunk_list *list, size_t first_of_block, isobake_tile cell) {
    isobake_tile corner = {cell.x & -BLOCK_SIZE, cell.y & -BLOCK_SIZE};
    list->has_cell_outside |= !box_contains(list->def->cells, cell.x, cell.y);
    for (size_t i = first_of_block; i < list->count; i++)
        if (list->corners[i].x == corner.x && list->corners[i].y == corner.y)
            return;
    if (ARRAY_RESERVE(list->corners, list->capacity, list->count + 1))
        list->corners[list->count++] = corner;
    else
        list->lacks_memory = true;
}

static void note_block(const struct block *block, void *context) {
    struct chunk_list *list = context;
    size_t first = list->count;
    for (int i = 0; i < BLOCK_CELLS; i++) {
        isobake_tile tile = block_tile(block, i);
        if (block->cells[i])
            note_chunk(list, first, map_def_tile_to_cell(list->def, tile.x, tile.y));
    }
}

static int compare_corners(const void *left, const void *right) {
    const isobake_tile *a = left, *b = right;
    return a->y != b->y ? (a->y > b->y) - (a->y < b->y) : (a->x > b->x) - (a->x < b->x);
}

static void write_rectangle(struct exporter *exporter, size_t layer, struct box cells) {
    const struct map *map = exporter->map;
    struct markup *out = &exporter->out;
    markup_open_cells(out);
    for (int32_t row = (int32_t)cells.y0; row < cells.y1 && !out->failed; row++) {
        for (int32_t column = (int32_t)cells.x0; column < cells.x1; column++) {
            isobake_tile tile = map_def_cell_to_tile(map->def, column, row);
            markup_cell(out, map_cell(map, layer, tile.x, tile.y), column == cells.x0);
        }
    }
    markup_close_cells(out);
}

static void write_chunk(struct exporter *exporter, size_t layer, isobake_tile corner) {
    struct markup *out = &exporter->out;
    if (max64(llabs(corner.x), llabs(corner.y)) > TILED_MAX_COORDINATE) {
        out->failed =
            !FAIL(out->fault, ISOBAKE_BAD_REQUEST,
                  "layer '%s' has a tile near (%d, %d), and a file holds none beyond %d",
                  exporter->map->def->layers[layer].name, corner.x, corner.y, TILED_MAX_COORDINATE);
        return;
    }
    markup_open(out, "chunk");
    markup_int(out, "x", corner.x);
    markup_int(out, "y", corner.y);
    markup_int(out, "width", BLOCK_SIZE);
    markup_int(out, "height", BLOCK_SIZE);
    write_rectangle(exporter, layer,
                    box_moved((struct box){0, 0, BLOCK_SIZE, BLOCK_SIZE}, corner.x, corner.y));
    markup_close(out);
}

static void write_chunks(struct exporter *exporter, size_t layer, const struct chunk_list *list) {
    if (list->count)
        qsort(list->corners, list->count, sizeof *list->corners, compare_corners);
    markup_open_list(&exporter->out, "chunks");
    for (size_t i = 0; i < list->count && !exporter->out.failed; i++)
        if (!i || compare_corners(&list->corners[i - 1], &list->corners[i]))
            write_chunk(exporter, layer, list->corners[i]);
    markup_close_list(&exporter->out);
}

void write_layer_data(struct exporter *exporter, size_t layer) {
    const struct map_def *def = exporter->map->def;
    struct markup *out = &exporter->out;
    struct chunk_list list = {.def = def};
    block_tree_each_block(&exporter->map->trees[layer], note_block, &list);
    if (list.lacks_memory)
        out->failed = !fail_no_memory(out->fault);

    if (!out->json) {
        markup_open(out, "data");
        markup_string(out, "encoding", "csv");
    }
    if (def->infinite || list.has_cell_outside)
        write_chunks(exporter, layer, &list);
    else
        write_rectangle(exporter, layer, def->cells);
    if (!out->json)
        markup_close(out);
    free(list.corners);
}
