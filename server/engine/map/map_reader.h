/* Reads many cells of a map. On a generated map it generates whole blocks and keeps the latest,
 * which is faster than sampling each cell but too slow for the frame thread. */
#pragma once

#include "engine/map/map.h"

enum { READER_SIDE = 8 };

/* Zero all but `map` to start. */
struct map_reader {
    const struct map *map;
    struct block *generated[READER_SIDE][READER_SIDE]; /* by the low bits of by and bx */
};

/* The same as map_cell() and map_height(). */
uint32_t map_reader_cell(struct map_reader *reader, size_t layer, int32_t x, int32_t y);
int16_t map_reader_height(struct map_reader *reader, int32_t x, int32_t y);

void map_reader_finish(struct map_reader *reader);
