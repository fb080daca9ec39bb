#include "client/change_store.h"

#include <stdlib.h>

enum { MIN_BUCKETS = 64 };

static void *allocate(struct change_store *store, size_t size, struct fault *fault) {
    if (size > store->budget - store->bytes) {
        fault_set(fault, ISOBAKE_TOO_LARGE, "its changes take more than the %zu of restore_bytes",
                  store->budget);
        return NULL;
    }
    void *memory = calloc(1, size);
    if (memory)
        store->bytes += size;
    else
        fail_no_memory(fault);
    return memory;
}

static void deallocate(struct change_store *store, void *memory, size_t size) {
    store->bytes -= size;
    free(memory);
}

void change_store_init(struct change_store *store, size_t budget) {
    *store = (struct change_store){.budget = budget};
    for (int i = 0; i < CHANGE_GROUP_COUNT; i++)
        list_init(&store->groups[i]);
}

void change_store_clear(struct change_store *store) {
    for (int i = 0; i < CHANGE_GROUP_COUNT; i++)
        list_for_each (link, &store->groups[i])
            change_store_remove(store, change_record_of(link));
    free(store->buckets);
    change_store_init(store, store->budget);
}

struct change_header *change_store_add_header(struct change_store *store,
                                              const struct change_header *fields,
                                              const struct wire_writer *members,
                                              struct fault *fault) {
    struct change_header *header = allocate(store, sizeof *header + members->size, fault);
    if (!header)
        return NULL;
    *header = *fields;
    header->users = 1;
    header->size = members->size;
    memcpy(header->members, members->bytes, members->size);
    return header;
}

void change_store_release_header(struct change_store *store, struct change_header *header) {
    if (--header->users == 0)
        deallocate(store, header, sizeof *header + header->size);
}

/* The pointer to the record with that key, or the null at the end of its bucket. */
static struct change_record **slot_of(const struct change_store *store, uint64_t key) {
    struct change_record **slot = &store->buckets[key & (store->bucket_count - 1)];
    while (*slot && (*slot)->key != key)
        slot = &(*slot)->next_in_bucket;
    return slot;
}

struct change_record *change_store_find(const struct change_store *store, uint64_t key) {
    return store->buckets ? *slot_of(store, key) : NULL;
}

static void add_to_bucket(struct change_store *store, struct change_record *record) {
    record->next_in_bucket = NULL;
    *slot_of(store, record->key) = record;
}

static bool reserve_bucket(struct change_store *store, struct fault *fault) {
    if (store->record_count < store->bucket_count)
        return true;
    size_t count = store->bucket_count ? 2 * store->bucket_count : MIN_BUCKETS;
    struct change_record **buckets = allocate(store, count * sizeof(struct change_record *), fault);
    if (!buckets)
        return false;
    deallocate(store, store->buckets, store->bucket_count * sizeof(struct change_record *));
    store->buckets = buckets;
    store->bucket_count = count;
    for (int i = 0; i < CHANGE_GROUP_COUNT; i++)
        list_for_each (link, &store->groups[i])
            add_to_bucket(store, change_record_of(link));
    return true;
}

bool change_store_put(struct change_store *store, uint64_t key, struct change_header *header,
                      const struct wire_writer *item, struct fault *fault) {
    size_t size = item ? item->size : 0;
    struct change_record *old = change_store_find(store, key);
    if (old && size && old->size == size && old->header == header) {
        memcpy(old->item, item->bytes, size); /* so a sprite's usual move allocates nothing */
        return true;
    }
    struct change_record *record =
        reserve_bucket(store, fault) ? allocate(store, sizeof *record + size, fault) : NULL;
    if (!record)
        return false;
    *record = (struct change_record){.key = key, .header = header, .size = size};
    if (size)
        memcpy(record->item, item->bytes, size);
    header->users++;
    list_append(old ? &old->in_group : &store->groups[header->group], &record->in_group);
    change_store_remove(store, old);
    add_to_bucket(store, record);
    store->record_count++;
    return true;
}

void change_store_rekey(struct change_store *store, struct change_record *record, uint64_t key) {
    *slot_of(store, record->key) = record->next_in_bucket;
    record->key = key;
    add_to_bucket(store, record);
}

void change_store_remove(struct change_store *store, struct change_record *record) {
    if (!record)
        return;
    *slot_of(store, record->key) = record->next_in_bucket;
    list_remove(&record->in_group);
    store->record_count--;
    change_store_release_header(store, record->header);
    deallocate(store, record, sizeof *record + record->size);
}

void change_store_remove_map(struct change_store *store, enum change_group group, uint64_t map) {
    list_for_each (link, &store->groups[group])
        if (change_record_of(link)->header->map == map)
            change_store_remove(store, change_record_of(link));
}
