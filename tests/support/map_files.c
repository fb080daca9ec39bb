#include "support/map_files.h"

#include "cli/output_file.h"
#include "engine/codecs/encode.h"
#include "support/testing.h"

#include <math.h>
#include <stdlib.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

void write_text(const char *path, const char *format, ...) {
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(file, format, arguments);
    va_end(arguments);
    assert_int_equal(fclose(file), 0);
}

void write_png(const char *path, const struct image *image) {
    struct fault fault;
    uint8_t *bytes;
    size_t size;
    assert_ok(encode_image(image, FORMAT_PNG, 0, &bytes, &size, &fault), fault);
    assert_ok(output_file_save(path, bytes, size, &fault), fault);
    free(bytes);
}

void write_plain_png(const char *path, int32_t w, int32_t h, uint32_t pixel) {
    struct image image;
    assert_true(image_init(&image, w, h));
    for (int32_t i = 0; i < w * h; i++)
        image.pixels[i] = pixel;
    write_png(path, &image);
    image_finish(&image);
}

void write_encoding(FILE *file, struct map_syntax syntax) {
    static const char *const compressions[CELL_ENCODINGS] = {
        [CELLS_ZLIB] = "zlib", [CELLS_GZIP] = "gzip", [CELLS_ZSTD] = "zstd"};
    const char *compression = compressions[syntax.encoding];
    if (syntax.encoding != CELLS_TAGS)
        fprintf(file, syntax.json ? "\"encoding\":\"%s\"," : " encoding=\"%s\"",
                syntax.encoding == CELLS_CSV ? "csv" : "base64");
    if (compression)
        fprintf(file, syntax.json ? "\"compression\":\"%s\"," : " compression=\"%s\"", compression);
}

static void write_base64(FILE *file, const uint8_t *bytes, size_t size, bool json) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    fputs(json ? "\"" : "\n", file);
    for (size_t at = 0; at < size; at += 3) {
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++)
            group = group << 8 | (at + i < size ? bytes[at + i] : 0);
        for (size_t i = 0; i < 4; i++) {
            int digit = at + i <= size ? digits[group >> (18 - 6 * i) & 63] : '=';
            if (json && digit == '/')
                putc_unlocked('\\', file);
            putc_unlocked(digit, file);
        }
    }
    fputs(json ? "\"" : "\n", file);
}

static size_t compress_cells(const void *bytes, size_t size, uint8_t *out, size_t capacity,
                             enum cell_encoding encoding) {
    if (encoding == CELLS_ZSTD)
        return ZSTD_compress(out, capacity, bytes, size, 1);
    z_stream stream = {
        .next_in = bytes, .avail_in = (uInt)size, .next_out = out, .avail_out = (uInt)capacity};
    int window = MAX_WBITS + (encoding == CELLS_GZIP ? 16 : 0);
    assert_int_equal(deflateInit2(&stream, 1, Z_DEFLATED, window, 8, Z_DEFAULT_STRATEGY), Z_OK);
    assert_int_equal(deflate(&stream, Z_FINISH), Z_STREAM_END);
    deflateEnd(&stream);
    return stream.total_out;
}

void write_cells(FILE *file, const uint32_t *cells, size_t count, struct map_syntax syntax) {
    size_t size = count * sizeof *cells;
    if (syntax.encoding == CELLS_BASE64) {
        write_base64(file, (const uint8_t *)cells, size, syntax.json);
    } else if (syntax.encoding > CELLS_BASE64) {
        size_t capacity = ZSTD_compressBound(size) + 64;
        uint8_t *packed = malloc(capacity);
        assert_non_null(packed);
        write_base64(file, packed, compress_cells(cells, size, packed, capacity, syntax.encoding),
                     syntax.json);
        free(packed);
    } else if (syntax.encoding == CELLS_TAGS && !syntax.json) {
        for (size_t i = 0; i < count; i++)
            fprintf(file, cells[i] ? "<tile gid=\"%u\"/>\n" : "<tile/>\n", cells[i]);
    } else {
        fputs(syntax.json ? "[" : "\n", file);
        for (size_t i = 0; i < count; i++)
            fprintf(file, "%u%s", cells[i], i + 1 == count ? "" : i % 64 == 63 ? ",\n" : ",");
        fputs(syntax.json ? "]" : "\n", file);
    }
}

enum { TILE_W = 64, VARIANTS = 16 };

static uint32_t grainy(uint32_t red, uint32_t green, uint32_t blue, double alpha, uint32_t grain) {
    uint32_t coverage = (uint32_t)lround(255 * fmax(0, fmin(alpha, 1)));
    return pixel_premultiply(coverage << 24 | (blue + grain / 2) << 16 | (green + grain) << 8 |
                             (red + grain));
}

static uint32_t ground_pixel(double x, double y, uint32_t variant, uint32_t grain) {
    return grainy(50 + variant * 3, 110 + variant, 40, fabs(x) / 32 + fabs(y + 16) / 16 <= 1,
                  grain);
}

static uint32_t patch_pixel(double x, double y, uint32_t variant, uint32_t grain) {
    return grainy(140, 110 + variant * 2, 70, 3 - hypot(x, 2 * y + 32) / (5 + variant / 6.0),
                  grain);
}

static uint32_t tree_pixel(double x, double y, uint32_t variant, uint32_t grain) {
    uint32_t shadow = grainy(0, 0, 0, fmin(0.35, 2 - hypot(x, 2 * y + 32) / 12), 0);
    uint32_t trunk = grainy(80, 50, 30, fabs(x) < 4 && y < -14 && y > -50, grain);
    uint32_t crown = grainy(10 + variant, 70, 30, 20 + variant / 2.0 - hypot(x, y + 64), grain);
    return pixel_over(crown, pixel_over(trunk, shadow));
}

/* `pixel` takes a position from the middle of the tile's bottom edge. */
static const struct layer_art {
    const char *name;
    int32_t tile_h;
    int percent;
    uint32_t (*pixel)(double x, double y, uint32_t variant, uint32_t grain);
} layer_arts[] = {{"ground", 32, 100, ground_pixel},
                  {"patches", 32, 33, patch_pixel},
                  {"trees", 96, 10, tree_pixel}};

static void write_sheet(const char *map_path, const struct layer_art *art) {
    struct random random = {(uint64_t)art->percent};
    struct image sheet;
    assert_true(image_init(&sheet, TILE_W * VARIANTS, art->tile_h));
    for (int32_t y = 0; y < sheet.h; y++)
        for (int32_t x = 0; x < sheet.w; x++)
            image_row(&sheet, y)[x] =
                art->pixel(x % TILE_W - TILE_W / 2.0 + 0.5, y - sheet.h + 0.5, (uint32_t)x / TILE_W,
                           (uint32_t)random_int(&random, 0, 40));
    char path[PATH_MAX];
    const char *slash = strrchr(map_path, '/');
    snprintf(path, sizeof path, "%.*s%s.png", slash ? (int)(slash + 1 - map_path) : 0, map_path,
             art->name);
    write_png(path, &sheet);
    image_finish(&sheet);
}

static void write_textured_layer(FILE *file, struct textured_map map, int layer) {
    struct random random = {(uint64_t)layer};
    size_t count = (size_t)map.w * (size_t)map.h;
    uint32_t *cells = calloc(count, sizeof *cells);
    assert_non_null(cells);
    for (size_t i = 0; i < count; i++)
        if (random_int(&random, 0, 99) < layer_arts[layer].percent)
            cells[i] = (uint32_t)(layer * VARIANTS + random_int(&random, 1, VARIANTS));
    bool json = map.syntax.json;
    fprintf(file,
            json ? "{\"type\":\"tilelayer\",\"name\":\"%s\",\"width\":%d,\"height\":%d,"
                   "\"opacity\":1,\"visible\":true,"
                 : "<layer name=\"%s\" width=\"%d\" height=\"%d\"><data",
            layer_arts[layer].name, map.w, map.h);
    write_encoding(file, map.syntax);
    fputs(json ? "\"data\":" : ">", file);
    write_cells(file, cells, count, map.syntax);
    fputs(!json ? "</data></layer>\n" : layer + 1 < map.layers ? "},\n" : "}\n", file);
    free(cells);
}

void write_textured_map(const char *path, struct textured_map map) {
    bool json = map.syntax.json;
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fprintf(file,
            json ? "{\"orientation\":\"isometric\",\"width\":%d,\"height\":%d,\"tilewidth\":64,"
                   "\"tileheight\":32,\"tilesets\":[\n"
                 : "<map version=\"1.8\" orientation=\"isometric\" width=\"%d\" height=\"%d\" "
                   "tilewidth=\"64\" tileheight=\"32\">\n",
            map.w, map.h);
    for (int layer = 0; layer < map.layers; layer++) {
        const struct layer_art *art = &layer_arts[layer];
        write_sheet(path, art);
        fprintf(file,
                json ? "%s{\"firstgid\":%d,\"name\":\"%s\",\"tilewidth\":64,\"tileheight\":%d,"
                       "\"image\":\"%s.png\"}\n"
                     : "%s<tileset firstgid=\"%d\" name=\"%s\" tilewidth=\"64\" tileheight=\"%d\">"
                       "<image source=\"%s.png\"/></tileset>\n",
                json && layer ? "," : "", 1 + layer * VARIANTS, art->name, art->tile_h, art->name);
    }
    fputs(json ? "],\"layers\":[\n" : "", file);
    for (int layer = 0; layer < map.layers; layer++)
        write_textured_layer(file, map, layer);
    fputs(json ? "]}\n" : "</map>\n", file);
    assert_int_equal(fclose(file), 0);
}
