#include "engine/map/map_reader.h"

#include "engine/map/placement.h"

/* Null where a stored map is empty. Also null without memory for a generated block, which is no
 * error: a single cell can be generated without one. */
static const struct block *block_at(struct map_reader *reader, size_t layer, int32_t x, int32_t y) {
    const struct map *map = reader->map;
    int32_t bx = x >> BLOCK_SHIFT, by = y >> BLOCK_SHIFT;
    const struct block *stored = block_tree_find(&map->trees[layer], bx, by);
    if (stored)
        return stored;
    struct block **block = &reader->generated[by & (READER_SIDE - 1)][bx & (READER_SIDE - 1)];
    if (*block && (*block)->node.bx == bx && (*block)->node.by == by)
        return *block;
    if (*block)
        block_unref(*block);
    return *block = map->ops->block(map, bx, by);
}

uint32_t map_reader_cell(struct map_reader *reader, size_t layer, int32_t x, int32_t y) {
    const struct block *block = block_at(reader, layer, x, y);
    return block ? block->cells[block_cell_index(x, y)] : reader->map->ops->cell(reader->map, x, y);
}

int16_t map_reader_height(struct map_reader *reader, int32_t x, int32_t y) {
    const struct map *map = reader->map;
    const struct block *block = map->def->has_palette ? block_at(reader, 0, x, y) : NULL;
    return (int16_t)(block ? block_facet(block, x, y).top : map->ops->height(map, x, y));
}

void map_reader_finish(struct map_reader *reader) {
    for (int row = 0; row < READER_SIDE; row++)
        for (int column = 0; column < READER_SIDE; column++)
            block_unref(reader->generated[row][column]);
}
