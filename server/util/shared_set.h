/* Immutable, reference-counted objects, found by a hash of their contents, so that equal ones are
 * held once. The set keeps nothing alive: an item leaves it with its last reference. Any thread. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct shared_set;

/* Embed this in the object that may be shared. It starts with one reference, and is otherwise
 * zero. */
struct shared_item {
    atomic_uint references;
    struct shared_set *set;
    uint64_t key;
    size_t bytes;
};

/* Null without memory. The set lasts until its last item has gone too. */
struct shared_set *shared_set_create(void);
struct shared_set *shared_set_ref(struct shared_set *set);
void shared_set_unref(struct shared_set *set);

/* A new reference to the item with this key, or null. `set` may be null, here and below. */
struct shared_item *shared_set_find(struct shared_set *set, uint64_t key);

/* Offers an item that no other thread has seen. Returns a new reference to an equal one if the set
 * has it, and otherwise null: the caller's item is then the one to use. */
struct shared_item *shared_set_offer(struct shared_set *set, struct shared_item *item, uint64_t key,
                                     size_t bytes);

/* The bytes of all its items. */
size_t shared_set_bytes(const struct shared_set *set);

static inline void shared_item_ref(struct shared_item *item) {
    atomic_fetch_add(&item->references, 1);
}

/* True if that was the last reference, and the caller must free the object. */
bool shared_item_unref(struct shared_item *item);
