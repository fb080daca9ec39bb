/* The tiles that a search has reached and not yet left: a binary heap of numbered items, in which
 * an item can move up when a cheaper way to it is found. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { FRONTIER_ITEM_BITS = 28 };

#define FRONTIER_ABSENT UINT32_MAX

/* Entries leave by cost, then by rank, then by the item's number. */
struct frontier_entry {
    uint64_t cost;
    uint64_t rank_and_item;
};

/* Zero it to start. */
struct frontier {
    struct frontier_entry *heap;
    uint32_t *places; /* in the heap, by item; FRONTIER_ABSENT once it has left */
    uint32_t count;
};

/* Makes room for the items below `capacity`, and keeps what it holds either way. */
bool frontier_reserve(struct frontier *frontier, size_t capacity);
void frontier_finish(struct frontier *frontier);

/* A rank is below 2^36. */
static inline struct frontier_entry frontier_entry(uint64_t cost, uint64_t rank, uint32_t item) {
    return (struct frontier_entry){cost, rank << FRONTIER_ITEM_BITS | item};
}

void frontier_add(struct frontier *frontier, struct frontier_entry entry);

/* Replaces the entry of an item that is still there with one that leaves no later. */
void frontier_improve(struct frontier *frontier, struct frontier_entry entry);

/* Removes the first item of a frontier that has any. */
uint32_t frontier_take(struct frontier *frontier);
