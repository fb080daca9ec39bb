#include "util/shared_set.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>

struct shared_set {
    atomic_uint references; /* each item holds one */
    atomic_size_t bytes;
    pthread_mutex_t lock;
    void *tree;
};

struct shared_set *shared_set_create(void) {
    struct shared_set *set = malloc(sizeof *set);
    if (set)
        *set = (struct shared_set){.references = 1, .lock = PTHREAD_MUTEX_INITIALIZER};
    return set;
}

struct shared_set *shared_set_ref(struct shared_set *set) {
    if (set)
        atomic_fetch_add(&set->references, 1);
    return set;
}

void shared_set_unref(struct shared_set *set) {
    if (!set || atomic_fetch_sub(&set->references, 1) != 1)
        return;
    pthread_mutex_destroy(&set->lock);
    free(set);
}

static int compare_keys(const void *left, const void *right) {
    const struct shared_item *a = left, *b = right;
    return (a->key > b->key) - (a->key < b->key);
}

/* An item whose count has reached zero stays in the tree until its last holder gets the lock. */
static struct shared_item *ref_if_alive(struct shared_item *item) {
    unsigned count = atomic_load(&item->references);
    while (count && !atomic_compare_exchange_weak(&item->references, &count, count + 1))
        continue;
    return count ? item : NULL;
}

struct shared_item *shared_set_find(struct shared_set *set, uint64_t key) {
    if (!set)
        return NULL;
    pthread_mutex_lock(&set->lock);
    struct shared_item **known = tfind(&(struct shared_item){.key = key}, &set->tree, compare_keys);
    struct shared_item *item = known ? ref_if_alive(*known) : NULL;
    pthread_mutex_unlock(&set->lock);
    return item;
}

/* Without memory, or while an equal one is on its way out, the item is simply not shared. */
struct shared_item *shared_set_offer(struct shared_set *set, struct shared_item *item, uint64_t key,
                                     size_t bytes) {
    if (!set)
        return NULL;
    item->key = key;
    item->bytes = bytes;
    pthread_mutex_lock(&set->lock);
    struct shared_item **slot = tsearch(item, &set->tree, compare_keys);
    struct shared_item *known = slot && *slot != item ? ref_if_alive(*slot) : NULL;
    if (slot && *slot == item) {
        item->set = shared_set_ref(set);
        set->bytes += bytes;
    }
    pthread_mutex_unlock(&set->lock);
    return known;
}

size_t shared_set_bytes(const struct shared_set *set) {
    return set ? set->bytes : 0;
}

bool shared_item_unref(struct shared_item *item) {
    if (atomic_fetch_sub(&item->references, 1) != 1)
        return false;
    struct shared_set *set = item->set;
    if (set) {
        pthread_mutex_lock(&set->lock);
        tdelete(item, &set->tree, compare_keys);
        set->bytes -= item->bytes;
        pthread_mutex_unlock(&set->lock);
        shared_set_unref(set);
    }
    return true;
}
