#include "engine/map/demo.h"

#include "base/array.h"
#include "base/hash.h"
#include "engine/map/biome.h"

#include <math.h>

enum { WIDTH = 120, HEIGHT = 90, CASTLE_X = 48, CASTLE_Y = 34, CASTLE_SIZE = 13, ROAD_Y = 54 };

typedef uint8_t island[HEIGHT][WIDTH];

/* From 0 to 1. */
static double chance(int x, int y, unsigned seed) {
    return (double)(hash_with(hash_with(seed, (unsigned)x), (unsigned)y) >> 40) / (1 << 24);
}

static double ease(double from, double to, double t) {
    return from + (to - from) * t * t * (3 - 2 * t);
}

/* Value noise from 0 to 1, with features of about `size` tiles. */
static double patches(int x, int y, int size, unsigned seed) {
    int i = x / size, j = y / size;
    double u = (double)(x % size) / size, v = (double)(y % size) / size;
    return ease(ease(chance(i, j, seed), chance(i + 1, j, seed), u),
                ease(chance(i, j + 1, seed), chance(i + 1, j + 1, seed), u), v);
}

/* 1 at the centre of an ellipse, 0 on its rim, and falling beyond. */
static double mound(int x, int y, double cx, double cy, double rx, double ry) {
    double u = (x - cx) / rx, v = (y - cy) / ry;
    return 1 - sqrt(u * u + v * v);
}

static uint8_t wilderness(int x, int y) {
    double roughness = patches(x, y, 11, 1) * 0.24 + patches(x, y, 4, 2) * 0.07 - 0.16;
    double land = mound(x, y, 60, 45, 55, 41) + roughness;
    double river = fabs(x - 60 - patches(0, y, 10, 3) * 8 - y * 0.1);
    double mountain = mound(x, y, 33, 31, 13, 17) + roughness * 2 + chance(x, y, 4) * 0.12;
    double forest = patches(x, y, 9, 5) + chance(x, y, 6) * 0.22;
    if (land < -0.06)
        return TILE_DEEPS;
    if (land < 0.02 || river < 1.7)
        return TILE_SHALLOWS;
    if (land < 0.09 || river < 2.7)
        return TILE_SHORE;
    if (mountain > 0.2)
        return mountain > 0.72 ? TILE_PEAK : mountain > 0.46 ? TILE_CRAG : TILE_ROCK;
    if (forest > 0.76 && land > 0.14)
        return chance(x, y, 7) > 0.5 ? TILE_TREE : TILE_THICKET;
    return patches(x, y, 5, 8) + chance(x, y, 9) * 0.25 > 0.66 ? TILE_SCRUB : TILE_GROUND;
}

static void fill(island tiles, int x0, int y0, int w, int h, uint8_t tile) {
    for (int y = y0; y < y0 + h; y++)
        for (int x = x0; x < x0 + w; x++)
            tiles[y][x] = tile;
}

static void lay_road(island tiles, int x0, int y0, int w, int h) {
    for (int y = y0; y < y0 + h; y++)
        for (int x = x0; x < x0 + w; x++)
            tiles[y][x] =
                tiles[y][x] == TILE_SHALLOWS || tiles[y][x] == TILE_DEEPS ? TILE_BRIDGE : TILE_ROAD;
}

static void build_castle(island tiles) {
    int x = CASTLE_X, y = CASTLE_Y, size = CASTLE_SIZE, middle = size / 2;
    fill(tiles, x - 3, y - 3, size + 6, size + 6, TILE_GROUND);
    fill(tiles, x - 2, y - 2, size + 4, size + 4, TILE_SHALLOWS);
    fill(tiles, x, y, size, size, TILE_WALL);
    fill(tiles, x + 1, y + 1, size - 2, size - 2, TILE_PAVING);
    for (int corner = 0; corner < 4; corner++)
        fill(tiles, x + corner % 2 * (size - 2), y + corner / 2 * (size - 2), 2, 2, TILE_TOWER);
    fill(tiles, x + 3, y + 3, 5, 4, TILE_WALL);
    fill(tiles, x + 4, y + 4, 3, 2, TILE_TOWER);
    fill(tiles, x + 9, y + 4, 1, 3, TILE_HOUSE);
    fill(tiles, x + 2, y + 8, 3, 2, TILE_SCRUB);
    fill(tiles, x + middle - 1, y + size - 1, 2, 1, TILE_GATE);
    lay_road(tiles, x + middle - 1, y + size, 2, ROAD_Y - y - size);
}

static void build_village(island tiles) {
    static const int houses[][4] = {{47, 51, 3, 2}, {57, 51, 2, 2}, {61, 51, 2, 2}, {46, 57, 2, 3},
                                    {50, 58, 2, 2}, {57, 58, 3, 2}, {62, 57, 2, 2}, {43, 51, 2, 2},
                                    {50, 62, 2, 3}, {56, 62, 2, 2}, {78, 51, 3, 2}, {84, 57, 2, 2}};
    static const int fields[][4] = {{42, 62, 6, 4}, {42, 67, 4, 4}, {47, 67, 5, 4},
                                    {56, 66, 6, 5}, {76, 57, 6, 4}, {76, 62, 8, 4}};
    for (size_t i = 0; i < COUNT_OF(houses); i++) {
        const int *house = houses[i];
        fill(tiles, house[0] - 1, house[1] - 1, house[2] + 2, house[3] + 2, TILE_GROUND);
        fill(tiles, house[0], house[1], house[2], house[3], TILE_HOUSE);
    }
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        fill(tiles, fields[i][0], fields[i][1], fields[i][2], fields[i][3], TILE_FIELD);
    lay_road(tiles, 4, ROAD_Y, 112, 2);
    lay_road(tiles, 53, ROAD_Y + 2, 2, 32);
    fill(tiles, 51, ROAD_Y - 1, 6, 4, TILE_PAVING);
}

struct map *demo_map_create(struct fault *fault) {
    island tiles;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            tiles[y][x] = wilderness(x, y);
    build_castle(tiles);
    build_village(tiles);

    struct palette palette;
    biome_palette(BIOME_MEADOW, &palette);
    struct palette_grid source = {{64, 32}, WIDTH, HEIGHT, (const uint8_t *)tiles, NULL};
    return palette_map_create(&source, &palette, fault);
}
