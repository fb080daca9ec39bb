#include "geometry/frontier.h"

#include <stdlib.h>

bool frontier_reserve(struct frontier *frontier, size_t capacity) {
    struct frontier_entry *heap = realloc(frontier->heap, capacity * sizeof *heap);
    if (!heap)
        return false;
    frontier->heap = heap;
    uint32_t *places = realloc(frontier->places, capacity * sizeof *places);
    if (!places)
        return false;
    frontier->places = places;
    return true;
}

void frontier_finish(struct frontier *frontier) {
    free(frontier->heap);
    free(frontier->places);
}

static uint32_t item_of(struct frontier_entry entry) {
    return entry.rank_and_item & ((UINT32_C(1) << FRONTIER_ITEM_BITS) - 1);
}

/* A tie is settled as a carry, because a branch here would be guessed wrong half the time. */
static bool leaves_before(struct frontier_entry a, struct frontier_entry b) {
    return a.cost < b.cost + (a.rank_and_item < b.rank_and_item);
}

static void put(struct frontier *frontier, size_t place, struct frontier_entry entry) {
    frontier->heap[place] = entry;
    frontier->places[item_of(entry)] = (uint32_t)place;
}

static void rise(struct frontier *frontier, size_t place, struct frontier_entry entry) {
    for (; place && leaves_before(entry, frontier->heap[(place - 1) / 2]); place = (place - 1) / 2)
        put(frontier, place, frontier->heap[(place - 1) / 2]);
    put(frontier, place, entry);
}

void frontier_add(struct frontier *frontier, struct frontier_entry entry) {
    rise(frontier, frontier->count++, entry);
}

void frontier_improve(struct frontier *frontier, struct frontier_entry entry) {
    rise(frontier, frontier->places[item_of(entry)], entry);
}

/* The gap sinks to the bottom and the last entry rises from there, which is seldom far. */
uint32_t frontier_take(struct frontier *frontier) {
    const struct frontier_entry *heap = frontier->heap;
    uint32_t first = item_of(heap[0]);
    size_t last = --frontier->count, gap = 0;
    for (size_t child = 1; child < last; child = 2 * gap + 1) {
        child += leaves_before(heap[child + 1], heap[child]);
        put(frontier, gap, heap[child]);
        gap = child;
    }
    if (gap != last)
        rise(frontier, gap, heap[last]);
    frontier->places[first] = FRONTIER_ABSENT;
    return first;
}
