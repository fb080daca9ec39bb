/* A search's frontier, or open set: the tiles that it has reached and not yet expanded. It is a
 * binary heap of numbered items, with decrease-key for when a cheaper way to one is found. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { FRONTIER_ITEM_BITS = 28 };

#define FRONTIER_ABSENT UINT32_MAX

/* Entries are ordered by cost, then by rank, then by the item's number. */
struct frontier_entry {
    uint64_t cost;
    uint64_t rank_and_item;
};

/* Zero it to start. */
struct frontier {
    struct frontier_entry *heap;
    uint32_t *places; /* each item's index in `heap`, or FRONTIER_ABSENT once taken */
    uint32_t count;
};

/* Makes room for the items below `capacity`, and keeps the contents. False without memory. */
bool frontier_reserve(struct frontier *frontier, size_t capacity);
void frontier_finish(struct frontier *frontier);

/* A rank is below 2^36. */
static inline struct frontier_entry frontier_entry(uint64_t cost, uint64_t rank, uint32_t item) {
    return (struct frontier_entry){cost, rank << FRONTIER_ITEM_BITS | item};
}

void frontier_add(struct frontier *frontier, struct frontier_entry entry);

/* Replaces the entry of an item that is still in the heap with one that sorts no later. */
void frontier_improve(struct frontier *frontier, struct frontier_entry entry);

/* Removes and returns the first item. The frontier must not be empty. */
uint32_t frontier_take(struct frontier *frontier);
