/* How a block differs from its `origin`: the generated block that it was copied from. */
#pragma once

#include "engine/map/block_tree.h"

/* 0 if the tile is as it was generated. */
uint64_t edited_tile_hash(const struct block *block, isobake_tile tile);
/* Adds the origin and the edits to the block's summary. */
void edited_block_summarise(struct block *block);
