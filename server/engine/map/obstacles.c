#include "engine/map/obstacles.h"

#include "base/array.h"
#include "geometry/grid.h"
#include "util/budget.h"

#include <stdlib.h>

enum {
    MIN_SIZE_BITS = 3, /* so that a square's size and place fit a key */
    PLACE_BITS = 31 - MIN_SIZE_BITS,
    MAX_EDGE_TESTS = BUDGET(30),
};

static int64_t on_grid(double tiles) {
    return (int64_t)fmin(fmax(tiles, -GRID_LIMIT), GRID_LIMIT);
}

static bool add(struct obstacles *obstacles, struct obstacle obstacle) {
    if (!ARRAY_RESERVE(obstacles->items, obstacles->capacity, obstacles->count + 1))
        return false;
    obstacles->items[obstacles->count++] = obstacle;
    return true;
}

bool obstacles_add_shape(struct obstacles *obstacles, struct grid_shape shape, int32_t elevation) {
    isobake_rect bounds = grid_shape_bounds(&shape);
    struct box tiles = {on_grid(floor(bounds.x)), on_grid(floor(bounds.y)),
                        on_grid(ceil(bounds.x + bounds.w)), on_grid(ceil(bounds.y + bounds.h))};
    return box_is_empty(tiles) || add(obstacles, (struct obstacle){shape, tiles, elevation});
}

bool obstacles_add_tile(struct obstacles *obstacles, isobake_tile at, int32_t elevation) {
    struct box tile = box_moved((struct box){0, 0, 1, 1}, at.x, at.y);
    return add(obstacles, (struct obstacle){.tiles = tile, .elevation = elevation});
}

/* The column or row of the square of side 2^bits that holds a tile. */
static int64_t square_at(int64_t tile, int bits) {
    return (tile + (1 << 30)) >> bits;
}

static int64_t square_key(int bits, int64_t column, int64_t row) {
    return ((int64_t)bits << PLACE_BITS | row) << PLACE_BITS | column;
}

/* A square is as large as the obstacle, which therefore touches four at most. */
static void file_obstacle(struct obstacles *obstacles, uint32_t id) {
    struct box tiles = obstacles->items[id].tiles;
    int bits = MIN_SIZE_BITS;
    while (INT64_C(1) << bits < max64(tiles.x1 - tiles.x0, tiles.y1 - tiles.y0))
        bits++;
    obstacles->sizes |= UINT32_C(1) << bits;
    for (int64_t row = square_at(tiles.y0, bits); row <= square_at(tiles.y1 - 1, bits); row++)
        for (int64_t column = square_at(tiles.x0, bits); column <= square_at(tiles.x1 - 1, bits);
             column++)
            obstacles->by_square[obstacles->square_count++] =
                (struct keyed){square_key(bits, column, row), id};
}

bool obstacles_index(struct obstacles *obstacles) {
    obstacles->edges_left = MAX_EDGE_TESTS;
    if (!obstacles->count)
        return true;
    /* The second half is the sort's scratch memory. */
    obstacles->by_square = calloc(obstacles->count * 4 * 2, sizeof *obstacles->by_square);
    if (!obstacles->by_square)
        return false;
    for (uint32_t id = 0; id < obstacles->count; id++)
        file_obstacle(obstacles, id);
    keyed_sort(obstacles->by_square, obstacles->by_square + obstacles->square_count,
               obstacles->square_count);
    return true;
}

static size_t first_at_least(const struct obstacles *obstacles, int64_t key) {
    size_t low = 0;
    for (size_t high = obstacles->square_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (obstacles->by_square[middle].key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool covers(struct obstacles *obstacles, const struct obstacle *obstacle,
                   isobake_tile tile) {
    if (!box_contains(obstacle->tiles, tile.x, tile.y))
        return false;
    if (!obstacle->shape.shape)
        return true;
    obstacles->edges_left -= (int64_t)obstacle->shape.shape->point_count + 4;
    return grid_shape_covers(&obstacle->shape, (isobake_point){tile.x + 0.5, tile.y + 0.5});
}

bool obstacles_cover(struct obstacles *obstacles, isobake_tile tile, int64_t low, int64_t high) {
    for (uint32_t sizes = obstacles->sizes; sizes; sizes &= sizes - 1) {
        int bits = __builtin_ctz(sizes);
        int64_t key = square_key(bits, square_at(tile.x, bits), square_at(tile.y, bits));
        for (size_t i = first_at_least(obstacles, key);
             i < obstacles->square_count && obstacles->by_square[i].key == key; i++) {
            const struct obstacle *obstacle = &obstacles->items[obstacles->by_square[i].id];
            if (--obstacles->edges_left < 0 ||
                (obstacle->elevation >= low && obstacle->elevation <= high &&
                 covers(obstacles, obstacle, tile)))
                return true;
        }
    }
    return false;
}

void obstacles_finish(struct obstacles *obstacles) {
    free(obstacles->items);
    free(obstacles->by_square);
}
