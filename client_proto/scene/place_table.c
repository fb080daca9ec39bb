#include "scene/place_table.h"

#include "base/hash.h"

#include <stdlib.h>

enum {
    MIN_CAPACITY = 256,
    ROOMY_CAPACITY = 16384, /* from here on, old entries go before the table grows */
    RECENT_ROUNDS = 64,
};

void place_table_finish(struct place_table *table) {
    free(table->entries);
}

/* The place's entry, or the free one where it belongs. */
static struct place_entry *entry_of(const struct place_table *table, struct place place) {
    size_t at =
        (size_t)hash_with((uint64_t)place.x * 16 + (uint64_t)place.level, (uint64_t)place.y);
    for (;; at++) {
        struct place_entry *entry = &table->entries[at & (table->capacity - 1)];
        if (!entry->round || (entry->place.x == place.x && entry->place.y == place.y &&
                              entry->place.level == place.level))
            return entry;
    }
}

struct place_entry *place_table_find(struct place_table *table, struct place place,
                                     uint64_t round) {
    struct place_entry *entry = table->count ? entry_of(table, place) : NULL;
    if (!entry || !entry->round)
        return NULL;
    entry->round = round;
    return entry;
}

static bool is_kept(const struct place_table *table, const struct place_entry *entry,
                    uint64_t round) {
    return entry->round &&
           (table->capacity < ROOMY_CAPACITY || entry->round + RECENT_ROUNDS > round);
}

static bool rebuild(struct place_table *table, uint64_t round) {
    struct place_table rebuilt = {.capacity = MIN_CAPACITY};
    for (size_t i = 0; i < table->capacity; i++)
        rebuilt.count += is_kept(table, &table->entries[i], round);
    while (rebuilt.capacity < 3 * rebuilt.count)
        rebuilt.capacity *= 2;
    rebuilt.entries = calloc(rebuilt.capacity, sizeof *rebuilt.entries);
    if (!rebuilt.entries)
        return false;
    for (size_t i = 0; i < table->capacity; i++)
        if (is_kept(table, &table->entries[i], round))
            *entry_of(&rebuilt, table->entries[i].place) = table->entries[i];
    free(table->entries);
    *table = rebuilt;
    return true;
}

struct place_entry *place_table_put(struct place_table *table, struct place place, uint64_t round) {
    struct place_entry *entry = place_table_find(table, place, round);
    if (entry)
        return entry;
    if (2 * table->count >= table->capacity && !rebuild(table, round))
        return NULL;
    table->count++;
    entry = entry_of(table, place);
    *entry = (struct place_entry){place, .round = round};
    return entry;
}
