#include "support/plain_paths.h"

#include "support/testing.h"

#include <stdlib.h>

void yard_scatter(struct yard *yard, struct random *random, int least, int most, int obstacles) {
    for (int i = 0; i < YARD_TILES; i++)
        yard->costs[i / YARD_SIDE][i % YARD_SIDE] = (uint16_t)random_int(random, least, most);
    for (int i = 0; i < obstacles; i++) {
        isobake_tile tile = yard_open_tile(yard, random);
        yard->costs[tile.y][tile.x] = 0;
    }
}

void yard_wall(struct yard *yard) {
    for (int y = 0; y < YARD_SIDE; y++)
        for (int x = 0; x < YARD_SIDE; x++)
            yard->costs[y][x] = x != 24 || y < 10 || y > 39;
}

int yard_cost(const struct yard *yard, int x, int y) {
    return x >= 0 && x < YARD_SIDE && y >= 0 && y < YARD_SIDE ? yard->costs[y][x] : 0;
}

isobake_tile yard_open_tile(const struct yard *yard, struct random *random) {
    for (;;) {
        int i = random_int(random, 0, YARD_TILES - 1);
        if (yard->costs[i / YARD_SIDE][i % YARD_SIDE])
            return (isobake_tile){i % YARD_SIDE, i / YARD_SIDE};
    }
}

isobake_terrain *yard_terrain(const struct yard *yard) {
    isobake_terrain *terrain;
    assert_int_equal(isobake_terrain_create((isobake_grid){0}, YARD_SIDE, YARD_SIDE, &terrain),
                     ISOBAKE_OK);
    for (int i = 0; i < YARD_TILES; i++) {
        isobake_tile tile = {i % YARD_SIDE, i / YARD_SIDE};
        isobake_ground ground = {.tile = 1, .cost = yard->costs[tile.y][tile.x]};
        assert_int_equal(isobake_terrain_set_ground(terrain, tile, ground), ISOBAKE_OK);
    }
    return terrain;
}

int64_t yard_step(const struct yard *yard, isobake_tile from, isobake_tile to) {
    int dx = abs(to.x - from.x), dy = abs(to.y - from.y), cost = yard_cost(yard, to.x, to.y);
    if (cost && dx + dy == 1)
        return 10 * cost;
    if (cost && dx == 1 && dy == 1 && yard_cost(yard, from.x, to.y) &&
        yard_cost(yard, to.x, from.y))
        return 14 * cost;
    return NO_WAY;
}

/* Each entry is a cost times YARD_TILES, plus the tile's number. */
struct heap {
    int64_t entries[8 * YARD_TILES];
    int count;
};

static void push(struct heap *heap, int64_t entry) {
    int at = heap->count++;
    for (; at && entry < heap->entries[(at - 1) / 2]; at = (at - 1) / 2)
        heap->entries[at] = heap->entries[(at - 1) / 2];
    heap->entries[at] = entry;
}

static int64_t pop(struct heap *heap) {
    int64_t first = heap->entries[0], last = heap->entries[--heap->count];
    int at = 0;
    for (int child = 1; child < heap->count; child = 2 * at + 1) {
        child += child + 1 < heap->count && heap->entries[child + 1] < heap->entries[child];
        if (heap->entries[child] >= last)
            break;
        heap->entries[at] = heap->entries[child];
        at = child;
    }
    heap->entries[at] = last;
    return first;
}

void plain_dijkstra(const struct yard *yard, isobake_tile start, const isobake_tile *goal,
                    int64_t costs[YARD_SIDE][YARD_SIDE]) {
    struct heap heap;
    heap.count = 0;
    for (int i = 0; i < YARD_TILES; i++)
        costs[i / YARD_SIDE][i % YARD_SIDE] = NO_WAY;
    costs[start.y][start.x] = 0;
    push(&heap, start.y * YARD_SIDE + start.x);
    while (heap.count) {
        int64_t entry = pop(&heap), cost = entry / YARD_TILES;
        isobake_tile from = {(int)(entry % YARD_SIDE), (int)(entry % YARD_TILES / YARD_SIDE)};
        if (goal && from.x == goal->x && from.y == goal->y)
            return;
        for (int i = 0; cost == costs[from.y][from.x] && i < 9; i++) {
            isobake_tile to = {from.x + i % 3 - 1, from.y + i / 3 - 1};
            int64_t step = yard_step(yard, from, to);
            if (step != NO_WAY &&
                (costs[to.y][to.x] == NO_WAY || cost + step < costs[to.y][to.x])) {
                costs[to.y][to.x] = cost + step;
                push(&heap, (cost + step) * YARD_TILES + to.y * YARD_SIDE + to.x);
            }
        }
    }
}
