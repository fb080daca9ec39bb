#include "client/change_records.h"

#include "client/text_hash.h"

struct text text_in(const wire_value *value) {
    return value && value->type == MSGPACK_OBJECT_STR && value->via.str.size
               ? (struct text){value->via.str.ptr, value->via.str.size}
               : text_of("");
}

struct wire_list items_in(const wire_value *value) {
    return value && value->type == MSGPACK_OBJECT_ARRAY
               ? (struct wire_list){value->via.array.ptr, value->via.array.size}
               : (struct wire_list){0};
}

static int fold_packed(void *hash, const char *bytes, size_t size) {
    *(uint64_t *)hash = hash_short_text(*(uint64_t *)hash, bytes, size);
    return 0;
}

uint64_t hash_value(uint64_t hash, const wire_value *value) {
    if (value)
        msgpack_pack_object(&(msgpack_packer){&hash, fold_packed}, *value);
    return hash;
}

uint64_t change_unique_key(const struct change *change) {
    return hash_with(UINT64_MAX, ++change->log->serial);
}

struct change_record *change_find(const struct change *change, uint64_t key) {
    return change_store_find(&change->log->store, key);
}

void change_forget(const struct change *change, uint64_t key) {
    change_store_remove(&change->log->store, change_find(change, key));
}

static int append_packed(void *writer, const char *bytes, size_t size) {
    wire_put_members(writer, 0, bytes, size);
    return 0;
}

static void pack(struct wire_writer *out, const wire_value *value) {
    msgpack_pack_object(&(msgpack_packer){out, append_packed}, *value);
}

/* The scratch holds bare values, so it is opened without writing a header. */
struct wire_writer *change_begin_item(const struct change *change) {
    struct wire_writer *out = &change->log->scratch;
    wire_writer_reset(out);
    out->depth = 1;
    return out;
}

void change_copy_member(struct wire_writer *out, const msgpack_object_kv *member) {
    wire_put_members(out, 1, NULL, 0);
    pack(out, &member->key);
    pack(out, &member->val);
}

bool change_keep_item(const struct change *change, uint64_t key, struct change_header *header) {
    struct change_log *log = change->log;
    return log->scratch.failed
               ? fail_no_memory(change->fault)
               : change_store_put(&log->store, key, header, &log->scratch, change->fault);
}

/* Revisions start again with the daemon, and the restore adds the client's token. */
static struct change_header *add_header(const struct change *change, enum change_group group,
                                        const char *list) {
    struct change_header fields = {
        .group = group, .map = change->map, .serial = change->log->serial, .list = list};
    struct wire_writer *out = change_begin_item(change);
    const msgpack_object_map *members = &change->request->via.map;
    for (uint32_t i = 0; i < members->size; i++) {
        struct text key = text_in(&members->ptr[i].key);
        if (text_is(key, "if_revision") || text_is(key, "token") || (list && text_is(key, list)))
            continue;
        change_copy_member(out, &members->ptr[i]);
        fields.member_count++;
    }
    if (!out->failed)
        return change_store_add_header(&change->log->store, &fields, out, change->fault);
    fail_no_memory(change->fault);
    return NULL;
}

bool change_keep_request(const struct change *change, enum change_group group, uint64_t key) {
    struct change_store *store = &change->log->store;
    change_forget(change, key);
    struct change_header *header = add_header(change, group, NULL);
    if (!header)
        return false;
    bool ok = change_store_put(store, key, header, NULL, change->fault);
    change_store_release_header(store, header);
    return ok;
}

bool change_keep_items(const struct change *change, enum change_group group, const char *list,
                       item_key *key_of_item) {
    struct change_header *header = add_header(change, group, list);
    if (!header)
        return false;
    uint64_t shared = hash_short_text(0, header->members, header->size);
    struct wire_list items = items_in(wire_find(change->request, list));
    bool ok = true;
    for (size_t i = 0; ok && i < items.count; i++) {
        uint64_t key = key_of_item(change, shared, &items.items[i]);
        /* A cell can be named in several ways, so its latest write must move to the end of the log.
         * A sprite keeps its place there, which decides who is on top. */
        if (group != CHANGES_TO_SPRITES)
            change_forget(change, key);
        pack(change_begin_item(change), &items.items[i]);
        ok = change_keep_item(change, key, header);
    }
    change_store_release_header(&change->log->store, header);
    return ok;
}
