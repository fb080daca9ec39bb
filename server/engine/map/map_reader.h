/* Reads much of a map. Where it is generated, that goes a block at a time and not a sample at a
 * time, so this is not for the frame thread. */
#pragma once

#include "engine/map/map.h"

enum { READER_SIDE = 8 };

/* Zero all but `map` to start. */
struct map_reader {
    const struct map *map;
    struct block *generated[READER_SIDE][READER_SIDE]; /* by the low bits of their place */
};

/* The same as map_cell() and map_height(). */
uint32_t map_reader_cell(struct map_reader *reader, size_t layer, int32_t x, int32_t y);
int16_t map_reader_height(struct map_reader *reader, int32_t x, int32_t y);

void map_reader_finish(struct map_reader *reader);
