#include "scene/terrain_block.h"

#include "scene/little_endian.h"

_Static_assert(offsetof(struct terrain_block, blockers) + sizeof(uint16_t[TERRAIN_SIDE]) ==
                   TERRAIN_BLOCK_BYTES,
               "the arrays lie one after another, as they do on the wire");

void terrain_block_write(const struct terrain_block *block, uint8_t bytes[TERRAIN_BLOCK_BYTES]) {
    memcpy(bytes, block, TERRAIN_BLOCK_BYTES);
}

bool terrain_block_read(struct terrain_block *block, struct text bytes, struct fault *fault) {
    if (bytes.size != TERRAIN_BLOCK_BYTES)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "a block of terrain has %zu bytes instead of %d",
                    bytes.size, TERRAIN_BLOCK_BYTES);
    memcpy(block, bytes.bytes, TERRAIN_BLOCK_BYTES);
    return true;
}
