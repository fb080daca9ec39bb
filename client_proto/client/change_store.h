/* The memory of the change log: records in order, found by key, within a budget. */
#pragma once

#include "base/fault.h"
#include "base/list.h"
#include "wire/writer.h"

/* Records are sent group by group, since a sprite needs its map and its image to be there. */
enum change_group { CHANGES_TO_MAPS, CHANGES_TO_IMAGES, CHANGES_TO_SPRITES, CHANGE_GROUP_COUNT };

/* A request without its list of items. The records of those items share it. */
struct change_header {
    size_t users;
    enum change_group group;
    uint64_t map;         /* the hash of the map's name */
    uint64_t serial;      /* rises from request to request */
    uint64_t replaced_at; /* of a tileset: the serial of the next request for its name, or 0 */
    const char *list;     /* the key of the list, or null if the header is the whole request */
    uint32_t member_count;
    size_t size;
    uint8_t members[]; /* msgpack */
};

struct change_record {
    struct list in_group;
    struct change_record *next_in_bucket;
    uint64_t key; /* a hash that names the cell, sprite or image that it sets */
    struct change_header *header;
    size_t size;
    uint8_t item[]; /* msgpack */
};

static inline struct change_record *change_record_of(struct list *link) {
    return container_of(link, struct change_record, in_group);
}

struct change_store {
    struct list groups[CHANGE_GROUP_COUNT];
    struct change_record **buckets;
    size_t bucket_count, record_count;
    size_t bytes, budget;
};

void change_store_init(struct change_store *store, size_t budget);

/* Frees everything. The store can be used again. */
void change_store_clear(struct change_store *store);

/* Copies `fields`, with the bytes of `members`. The caller is its first user, and releases it. */
struct change_header *change_store_add_header(struct change_store *store,
                                              const struct change_header *fields,
                                              const struct wire_writer *members,
                                              struct fault *fault);
void change_store_release_header(struct change_store *store, struct change_header *header);

struct change_record *change_store_find(const struct change_store *store, uint64_t key);

/* Adds a record at the end of its header's group. One that has the key already is replaced where
 * it stands. `item` may be null. */
bool change_store_put(struct change_store *store, uint64_t key, struct change_header *header,
                      const struct wire_writer *item, struct fault *fault);

/* Gives a record a new key, which no other record may have. */
void change_store_rekey(struct change_store *store, struct change_record *record, uint64_t key);

/* Accepts null. */
void change_store_remove(struct change_store *store, struct change_record *record);

/* Removes all of a map's records from one group. */
void change_store_remove_map(struct change_store *store, enum change_group group, uint64_t map);
