/* Writes Tiled maps and their art, for tests and benchmarks. A failure fails the test. */
#pragma once

#include "engine/map/image.h"

#include <stdio.h>

enum cell_encoding {
    CELLS_CSV,
    CELLS_TAGS, /* in JSON, the same as CSV */
    CELLS_BASE64,
    CELLS_ZLIB,
    CELLS_GZIP,
    CELLS_ZSTD,
    CELL_ENCODINGS
};

struct map_syntax {
    bool json;
    enum cell_encoding encoding;
};

void write_text(const char *path, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Both replace the file by a rename. */
void write_png(const char *path, const struct image *image);
void write_plain_png(const char *path, int32_t w, int32_t h, uint32_t pixel);

/* The attributes of <data>, or the members of a JSON layer with a comma after each. */
void write_encoding(FILE *file, struct map_syntax syntax);

/* The inside of <data> or <chunk>, or the value of "data". */
void write_cells(FILE *file, const uint32_t *cells, size_t count, struct map_syntax syntax);

/* An isometric map of 64x32 tiles, the same each time. Its first layer is textured ground, the
 * second has soft-edged patches on a third of the cells, and the third tall trees on a tenth. */
struct textured_map {
    int32_t w, h;
    int layers; /* 1 to 3 */
    struct map_syntax syntax;
};

/* The art goes beside the map, as ground.png, patches.png and trees.png. */
void write_textured_map(const char *path, struct textured_map map);
