#include "engine/map/map_reader.h"

#include "engine/map/placement.h"
#include "engine/worldgen/world.h"

/* Null if the map's own tree has the answer. Also without memory, since a sample needs none. */
static const struct block *generated_block(struct map_reader *reader, int32_t x, int32_t y) {
    const struct map *map = reader->map;
    int32_t bx = x >> BLOCK_SHIFT, by = y >> BLOCK_SHIFT;
    if (!map->world || block_tree_find(&map->trees[0], bx, by))
        return NULL;
    struct block **block = &reader->generated[by & (READER_SIDE - 1)][bx & (READER_SIDE - 1)];
    if (!*block || (*block)->node.bx != bx || (*block)->node.by != by) {
        block_unref(*block);
        *block = world_block(map, bx, by);
    }
    return *block;
}

uint32_t map_reader_cell(struct map_reader *reader, size_t layer, int32_t x, int32_t y) {
    const struct block *block = generated_block(reader, x, y);
    return block ? block->cells[block_cell_index(x, y)] : map_cell(reader->map, layer, x, y);
}

int16_t map_reader_height(struct map_reader *reader, int32_t x, int32_t y) {
    const struct block *block = generated_block(reader, x, y);
    return (int16_t)(block ? block_facet(block, x, y).top : map_height(reader->map, x, y));
}

void map_reader_finish(struct map_reader *reader) {
    for (int row = 0; row < READER_SIDE; row++)
        for (int column = 0; column < READER_SIDE; column++)
            block_unref(reader->generated[row][column]);
}
