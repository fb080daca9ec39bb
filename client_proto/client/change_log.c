#include "client/change_log.h"

#include "base/array.h"
#include "client/change_store.h"
#include "client/text_hash.h"

#include <stdlib.h>

enum {
    MAX_BATCH_BYTES = 256 << 10, /* of the items in one request that the log writes */
    MAX_SCRATCH_BYTES = 64 << 10
};

struct change_log {
    struct change_store store;
    struct wire_writer scratch;
    struct wire_parser parser;
    uint64_t last_serial; /* makes keys for requests that nothing replaces */
};

/* A request that is being added. */
struct change {
    struct change_log *log;
    const wire_value *request;
    uint64_t map;
    struct fault *fault;
};

enum key_kind { KEY_SERIAL, KEY_MAP, KEY_CELL, KEY_IMAGE, KEY_SPRITE };

/* Writing values again */

static int append_packed(void *writer, const char *bytes, size_t size) {
    wire_put_members(writer, 0, bytes, size);
    return 0;
}

static void pack(struct wire_writer *out, const wire_value *value) {
    msgpack_pack_object(&(msgpack_packer){out, append_packed}, *value);
}

/* The scratch holds bare values, so it is opened without writing a header. */
static struct wire_writer *begin_scratch(struct change_log *log) {
    wire_writer_reset(&log->scratch);
    log->scratch.depth = 1;
    return &log->scratch;
}

static int fold_packed(void *hash, const char *bytes, size_t size) {
    *(uint64_t *)hash = hash_short_text(*(uint64_t *)hash, bytes, size);
    return 0;
}

static uint64_t hash_value(uint64_t hash, const wire_value *value) {
    if (value)
        msgpack_pack_object(&(msgpack_packer){&hash, fold_packed}, *value);
    return hash;
}

static struct text text_in(const wire_value *value) {
    return value && value->type == MSGPACK_OBJECT_STR && value->via.str.size
               ? (struct text){value->via.str.ptr, value->via.str.size}
               : text_of("");
}

static struct wire_list items_in(const wire_value *value) {
    return value && value->type == MSGPACK_OBJECT_ARRAY
               ? (struct wire_list){value->via.array.ptr, value->via.array.size}
               : (struct wire_list){0};
}

/* Records */

static uint64_t key_of(const struct change *change, enum key_kind kind, const wire_value *name) {
    return hash_value(hash_with(change->map, kind), name);
}

static void forget(const struct change *change, uint64_t key) {
    change_store_remove(&change->log->store, change_store_find(&change->log->store, key));
}

/* Revisions start again with the daemon, and the restore adds the client's token. */
static struct change_header *add_header(const struct change *change, enum change_group group,
                                        const char *list) {
    struct change_header fields = {.group = group, .map = change->map, .list = list};
    struct wire_writer *out = begin_scratch(change->log);
    const msgpack_object_map *members = &change->request->via.map;
    for (uint32_t i = 0; i < members->size; i++) {
        struct text key = text_in(&members->ptr[i].key);
        if (text_is(key, "if_revision") || text_is(key, "token") || (list && text_is(key, list)))
            continue;
        pack(out, &members->ptr[i].key);
        pack(out, &members->ptr[i].val);
        fields.member_count++;
    }
    if (!out->failed)
        return change_store_add_header(&change->log->store, &fields, out, change->fault);
    fail_no_memory(change->fault);
    return NULL;
}

static bool keep_request(const struct change *change, enum change_group group, uint64_t key) {
    struct change_store *store = &change->log->store;
    forget(change, key);
    struct change_header *header = add_header(change, group, NULL);
    if (!header)
        return false;
    bool ok = change_store_put(store, key, header, NULL, change->fault);
    change_store_release_header(store, header);
    return ok;
}

static bool keep_scratch(const struct change *change, uint64_t key, struct change_header *header) {
    struct change_log *log = change->log;
    return log->scratch.failed
               ? fail_no_memory(change->fault)
               : change_store_put(&log->store, key, header, &log->scratch, change->fault);
}

/* Gives an item's key. `shared` is the hash of the rest of its request. */
typedef uint64_t item_key(const struct change *change, uint64_t shared, const wire_value *item);

static bool keep_items(const struct change *change, enum change_group group, const char *list,
                       item_key *key_of_item) {
    struct change_header *header = add_header(change, group, list);
    if (!header)
        return false;
    uint64_t shared = hash_short_text(KEY_CELL, header->members, header->size);
    struct wire_list items = items_in(wire_find(change->request, list));
    bool ok = true;
    for (size_t i = 0; ok && i < items.count; i++) {
        uint64_t key = key_of_item(change, shared, &items.items[i]);
        /* A cell can be named in several ways, so the latest write must also come last. A sprite
         * keeps its place, which decides who is on top. */
        if (group != CHANGES_TO_SPRITES)
            forget(change, key);
        pack(begin_scratch(change->log), &items.items[i]);
        ok = keep_scratch(change, key, header);
    }
    change_store_release_header(&change->log->store, header);
    return ok;
}

/* Maps */

static bool log_other(const struct change *change) {
    return keep_request(change, CHANGES_TO_MAPS, hash_with(KEY_SERIAL, ++change->log->last_serial));
}

/* As in the daemon, sprites and images outlive the replacement of their map. */
static bool log_put_map(const struct change *change) {
    change_store_remove_map(&change->log->store, CHANGES_TO_MAPS, change->map);
    return keep_request(change, CHANGES_TO_MAPS, key_of(change, KEY_MAP, NULL));
}

/* A map that this client did not make may be one that every new daemon loads. */
static bool log_drop_map(const struct change *change) {
    bool was_put = change_store_find(&change->log->store, key_of(change, KEY_MAP, NULL)) != NULL;
    for (int group = 0; group < CHANGE_GROUP_COUNT; group++)
        change_store_remove_map(&change->log->store, group, change->map);
    return was_put || log_other(change);
}

/* The item is [x, y, value], and perhaps a layer. */
static uint64_t cell_key(const struct change *change, uint64_t shared, const wire_value *item) {
    enum { VALUE_INDEX = 2 };
    (void)change;
    struct wire_list parts = items_in(item);
    for (size_t i = 0; i < parts.count; i++)
        shared = hash_value(shared, i == VALUE_INDEX ? NULL : &parts.items[i]);
    return shared;
}

static bool log_set_tiles(const struct change *change) {
    return keep_items(change, CHANGES_TO_MAPS, "tiles", cell_key);
}

static bool log_set_heights(const struct change *change) {
    return keep_items(change, CHANGES_TO_MAPS, "heights", cell_key);
}

/* Images and sprites */

static uint64_t image_key(const struct change *change) {
    return key_of(change, KEY_IMAGE, wire_find(change->request, "image"));
}

static bool log_put_image(const struct change *change) {
    return keep_request(change, CHANGES_TO_IMAGES, image_key(change));
}

static bool log_drop_image(const struct change *change) {
    forget(change, image_key(change));
    return true;
}

static uint64_t sprite_key(const struct change *change, uint64_t shared, const wire_value *item) {
    (void)shared;
    return key_of(change, KEY_SPRITE, wire_find(item, "id"));
}

static bool log_put_sprites(const struct change *change) {
    return keep_items(change, CHANGES_TO_SPRITES, "sprites", sprite_key);
}

static bool log_drop_sprites(const struct change *change) {
    const wire_value *all = wire_find(change->request, "all");
    if (all && all->type == MSGPACK_OBJECT_BOOLEAN && all->via.boolean)
        change_store_remove_map(&change->log->store, CHANGES_TO_SPRITES, change->map);
    struct wire_list ids = items_in(wire_find(change->request, "ids"));
    for (size_t i = 0; i < ids.count; i++)
        forget(change, key_of(change, KEY_SPRITE, &ids.items[i]));
    return true;
}

static bool is_appearance(struct text key) {
    return text_is(key, "color") || text_is(key, "image") || text_is(key, "tile");
}

static bool move_replaces(const wire_value *move, struct text key) {
    for (uint32_t i = 0; i < move->via.map.size; i++) {
        struct text given = text_in(&move->via.map.ptr[i].key);
        if (move->via.map.ptr[i].val.type != MSGPACK_OBJECT_NIL &&
            ((given.size == key.size && !memcmp(given.bytes, key.bytes, key.size)) ||
             (is_appearance(given) && is_appearance(key))))
            return true;
    }
    return false;
}

static void put_member(struct wire_writer *out, const msgpack_object_kv *member) {
    wire_put_members(out, 1, NULL, 0);
    pack(out, &member->key);
    pack(out, &member->val);
}

/* Merges a move into the record of its sprite. One that another client put is left to that one. */
static bool log_move(const struct change *change, const wire_value *move) {
    struct change_log *log = change->log;
    uint64_t key = sprite_key(change, 0, move);
    const struct change_record *record = change_store_find(&log->store, key);
    if (!record || move->type != MSGPACK_OBJECT_MAP)
        return true;
    const wire_value *sprite = wire_parse(&log->parser, record->item, record->size, change->fault);
    if (!sprite)
        return false;
    struct wire_writer *out = begin_scratch(log);
    wire_open_map(out, NULL);
    for (uint32_t i = 0; i < sprite->via.map.size; i++)
        if (!move_replaces(move, text_in(&sprite->via.map.ptr[i].key)))
            put_member(out, &sprite->via.map.ptr[i]);
    for (uint32_t i = 0; i < move->via.map.size; i++)
        if (move->via.map.ptr[i].val.type != MSGPACK_OBJECT_NIL)
            put_member(out, &move->via.map.ptr[i]);
    wire_close(out);
    return keep_scratch(change, key, record->header);
}

static bool log_moves(const struct change *change) {
    static const char *const short_form[] = {"id", "x", "y"};
    struct wire_list moves = items_in(wire_find(change->request, "moves"));
    for (size_t i = 0; i < moves.count; i++) {
        wire_value move = moves.items[i];
        struct wire_list parts = items_in(&move);
        msgpack_object_kv members[COUNT_OF(short_form)];
        if (parts.count == COUNT_OF(short_form)) {
            for (size_t j = 0; j < parts.count; j++) {
                msgpack_object_str name = {(uint32_t)strlen(short_form[j]), short_form[j]};
                members[j] =
                    (msgpack_object_kv){{MSGPACK_OBJECT_STR, {.str = name}}, parts.items[j]};
            }
            move = (wire_value){MSGPACK_OBJECT_MAP, {.map = {COUNT_OF(members), members}}};
        }
        if (!log_move(change, &move))
            return false;
    }
    return true;
}

/* The log */

static const struct {
    const char *op;
    bool (*log)(const struct change *change);
} rules[] = {
    {"put_map", log_put_map},         {"load_map", log_put_map},
    {"drop_map", log_drop_map},       {"set_tiles", log_set_tiles},
    {"set_heights", log_set_heights}, {"put_image", log_put_image},
    {"drop_image", log_drop_image},   {"put_sprites", log_put_sprites},
    {"move_sprites", log_moves},      {"drop_sprites", log_drop_sprites},
};

bool is_change_operation(struct text op) {
    static const char *const verbs[] = {"put_", "set_", "load_", "move_", "drop_", "fill_"};
    for (size_t i = 0; i < COUNT_OF(verbs); i++)
        if (op.size > strlen(verbs[i]) && !memcmp(op.bytes, verbs[i], strlen(verbs[i])))
            return true;
    return false;
}

bool is_change(struct wire_parser *parser, isobake_bytes request) {
    struct fault fault;
    const wire_value *body = wire_parse(parser, request.data, request.size, &fault);
    /* One that cannot be read, for lack of memory, must not be lost in silence. */
    return !body || is_change_operation(text_in(wire_find(body, "op"))) || wire_find(body, "moves");
}

struct change_log *change_log_create(size_t budget) {
    struct change_log *log = calloc(1, sizeof *log);
    if (log)
        change_store_init(&log->store, budget);
    return log;
}

void change_log_destroy(struct change_log *log) {
    change_store_clear(&log->store);
    wire_writer_finish(&log->scratch);
    wire_parser_finish(&log->parser);
    free(log);
}

void change_log_clear(struct change_log *log) {
    change_store_clear(&log->store);
}

bool change_log_add(struct change_log *log, const wire_value *request, struct fault *fault) {
    struct change change = {log, request, hash_value(0, wire_find(request, "map")), fault};
    struct text op = text_in(wire_find(request, "op"));
    /* An operation with a view changes nothing but by its moves. */
    bool (*rule)(const struct change *) = is_change_operation(op) ? log_other : log_moves;
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (text_is(op, rules[i].op))
            rule = rules[i].log;
    bool ok = rule(&change);
    if (log->scratch.capacity > MAX_SCRATCH_BYTES)
        wire_writer_finish(&log->scratch);
    return ok;
}

size_t change_log_bytes(const struct change_log *log) {
    return log->store.bytes;
}

/* The record at `link`, or if that is the end of the group, the first of a later group. */
static const struct change_record *record_from(const struct change_log *log, int group,
                                               struct list *link) {
    while (link == &log->store.groups[group]) {
        if (++group == CHANGE_GROUP_COUNT)
            return NULL;
        link = log->store.groups[group].next;
    }
    return container_of(link, struct change_record, in_group);
}

struct change_cursor change_log_first(const struct change_log *log) {
    return (struct change_cursor){record_from(log, 0, log->store.groups[0].next)};
}

static bool headers_match(const struct change_header *a, const struct change_header *b) {
    return a == b || (a->size == b->size && !memcmp(a->members, b->members, a->size));
}

void change_log_write_next(const struct change_log *log, struct change_cursor *cursor,
                           struct wire_writer *out) {
    const struct change_record *record = cursor->record;
    const struct change_header *header = record->header;
    wire_put_members(out, header->member_count, header->members, header->size);
    if (!header->list) {
        cursor->record = record_from(log, header->group, record->in_group.next);
        return;
    }
    wire_open_array(out, header->list);
    do {
        wire_put_members(out, 1, record->item, record->size);
        record = record_from(log, header->group, record->in_group.next);
    } while (record && headers_match(header, record->header) && out->size < MAX_BATCH_BYTES);
    wire_close(out);
    cursor->record = record;
}
