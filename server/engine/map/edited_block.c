#include "engine/map/edited_block.h"

#include "engine/map/placement.h"

#include <string.h>

uint64_t edited_tile_hash(const struct block *block, isobake_tile tile) {
    size_t index = block_cell_index(tile.x, tile.y);
    struct facet facet = block_facet(block, tile.x, tile.y);
    struct facet before = block_facet(block->origin, tile.x, tile.y);
    if (block->cells[index] == block->origin->cells[index] &&
        !memcmp(&facet, &before, sizeof facet))
        return 0;
    const int32_t parts[] = {tile.x, tile.y, facet.top, facet.right, facet.bottom, facet.left};
    uint64_t hash = block->cells[index];
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        hash = hash_with(hash, (uint32_t)parts[i]);
    return hash;
}

void edited_block_summarise(struct block *block) {
    struct summary *summary = &block->node.summary;
    const struct summary *origin = &block->origin->node.summary;
    extent_add(&summary->extent, &origin->extent);
    summary->bytes += origin->bytes;
    for (int i = 0; i < BLOCK_CELLS; i++)
        summary->edits += edited_tile_hash(block, block_tile(block, i));
}
