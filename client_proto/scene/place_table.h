/* The stamps that a client knows for the chunks, blocks of terrain and tiles of one map. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Values of `level` for a place that is no chunk: a block of terrain, or the art of tile number
 * `x`. */
enum { LEVEL_OF_TERRAIN = -1, LEVEL_OF_TILES = -2 };

struct place {
    int64_t x, y;
    int32_t level;
};

struct place_entry {
    struct place place;
    uint64_t ground, list;   /* stamps, or 0 where there is nothing */
    uint64_t version, edits; /* of the reply that gave them; 0 if they are not to be trusted */
    bool is_known;           /* false if it is only wanted so far */
    uint64_t wanted_in;      /* the last frame that asked for it */
    uint64_t round;          /* of its last use; 0 for a free entry */
};

/* Zero it to start. */
struct place_table {
    struct place_entry *entries;
    size_t count, capacity;
};

void place_table_finish(struct place_table *table);

/* Null if there is none. `round` is the cache's round: above 0, and never falling. */
struct place_entry *place_table_find(struct place_table *table, struct place place, uint64_t round);

/* Adds a zeroed entry if need be, which may move the others and drop those long unused. Null
 * without memory. */
struct place_entry *place_table_put(struct place_table *table, struct place place, uint64_t round);
