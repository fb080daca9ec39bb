/* Turning one request into records of the change log. change_rules.c says how, for each operation.
 */
#pragma once

#include "client/change_store.h"
#include "wire/reader.h"

struct change_log {
    struct change_store store;
    struct wire_writer scratch;
    struct wire_parser parser;
    uint64_t serial; /* rises with every request, and with every key that is given out */
};

/* A request that is being added. */
struct change {
    struct change_log *log;
    const wire_value *request;
    uint64_t map; /* the hash of its map's name */
    struct fault *fault;
};

/* A value as text or as a list, which is empty if it is of another kind. */
struct text text_in(const wire_value *value);
struct wire_list items_in(const wire_value *value);

/* Folds a short value, or null, into a hash. */
uint64_t hash_value(uint64_t hash, const wire_value *value);

/* A new key, for a record that no later change should replace. */
uint64_t change_unique_key(const struct change *change);

struct change_record *change_find(const struct change *change, uint64_t key);
void change_forget(const struct change *change, uint64_t key);

/* Adds the whole request at the end of the group, and forgets any record with that key. */
bool change_keep_request(const struct change *change, enum change_group group, uint64_t key);

/* Gives an item's key. `shared` is the hash of the rest of its request. */
typedef uint64_t item_key(const struct change *change, uint64_t shared, const wire_value *item);

/* Adds a record for each item of the request's member `list`. */
bool change_keep_items(const struct change *change, enum change_group group, const char *list,
                       item_key *key_of_item);

/* To record an item that is not a plain copy from the request: call change_begin_item(), write one
 * value to the writer that it returns, and call change_keep_item(). */
struct wire_writer *change_begin_item(const struct change *change);
void change_copy_member(struct wire_writer *out, const msgpack_object_kv *member);
bool change_keep_item(const struct change *change, uint64_t key, struct change_header *header);
