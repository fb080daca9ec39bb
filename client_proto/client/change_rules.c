#include "client/change_rules.h"

#include "base/array.h"
#include "base/hash.h"

enum key_kind { KEY_MAP, KEY_TILESET, KEY_OBJECT, KEY_IMAGE, KEY_SPRITE };

static uint64_t key_of(const struct change *change, enum key_kind kind, const wire_value *name) {
    return hash_value(hash_with(change->map, kind), name);
}

static bool log_other(const struct change *change) {
    return change_keep_request(change, CHANGES_TO_MAPS, change_unique_key(change));
}

/* Maps and tilesets */

static bool makes_a_map(const struct change_record *record) {
    return record->key == hash_with(record->header->map, KEY_MAP);
}

/* Whether a map that is still there was made while this tileset had its name. */
static bool may_be_in_use(const struct change_record *tileset, const struct list *group) {
    for (struct list *link = tileset->in_group.next; link != group; link = link->next) {
        const struct change_record *record = change_record_of(link);
        if (record->header->serial >= tileset->header->replaced_at)
            break;
        if (makes_a_map(record))
            return true;
    }
    return false;
}

/* A map keeps the tilesets that it was made with, so a replaced tileset stays in the log as long as
 * such a map does. */
static void forget_unused_tilesets(struct change_store *store) {
    struct list *group = &store->groups[CHANGES_TO_MAPS];
    list_for_each (link, group) {
        struct change_record *record = change_record_of(link);
        if (record->header->replaced_at && !may_be_in_use(record, group))
            change_store_remove(store, record);
    }
}

/* Both `put_tileset` and `drop_tileset` replace the earlier record of that name. */
static bool log_tileset(const struct change *change) {
    struct change_store *store = &change->log->store;
    uint64_t key = key_of(change, KEY_TILESET, wire_find(change->request, "tileset"));
    struct change_record *old = change_find(change, key);
    if (old) {
        old->header->replaced_at = change->log->serial;
        change_store_rekey(store, old, change_unique_key(change));
        forget_unused_tilesets(store);
    }
    return change_keep_request(change, CHANGES_TO_MAPS, key);
}

/* As in the daemon, sprites and images outlive the replacement of their map. */
static bool log_put_map(const struct change *change) {
    change_store_remove_map(&change->log->store, CHANGES_TO_MAPS, change->map);
    forget_unused_tilesets(&change->log->store);
    return change_keep_request(change, CHANGES_TO_MAPS, key_of(change, KEY_MAP, NULL));
}

/* Dropping a map that this client did not make is logged, since a new daemon may load that map from
 * its command line. */
static bool log_drop_map(const struct change *change) {
    bool was_put = change_find(change, key_of(change, KEY_MAP, NULL)) != NULL;
    for (int group = 0; group < CHANGE_GROUP_COUNT; group++)
        change_store_remove_map(&change->log->store, group, change->map);
    forget_unused_tilesets(&change->log->store);
    return was_put || log_other(change);
}

/* Cells */

/* Hashes which cells an edit names: all of [x, y, value, layer] or of a rectangle's fields, except
 * the value. */
static uint64_t cell_key(const struct change *change, uint64_t hash, const wire_value *item) {
    enum { VALUE_INDEX = 2 };
    (void)change;
    struct wire_list parts = items_in(item);
    for (size_t i = 0; i < parts.count; i++)
        hash = hash_value(hash, i == VALUE_INDEX ? NULL : &parts.items[i]);
    for (uint32_t i = 0; item->type == MSGPACK_OBJECT_MAP && i < item->via.map.size; i++) {
        const msgpack_object_kv *member = &item->via.map.ptr[i];
        if (!text_is(text_in(&member->key), "tile"))
            hash = hash_value(hash_value(hash, &member->key), &member->val);
    }
    return hash;
}

static bool log_set_tiles(const struct change *change) {
    return change_keep_items(change, CHANGES_TO_MAPS, "tiles", cell_key);
}

static bool log_set_heights(const struct change *change) {
    return change_keep_items(change, CHANGES_TO_MAPS, "heights", cell_key);
}

/* Objects */

/* Hashes the names of the fields that a write to an object sets, and of the properties that it sets
 * or removes. The members of a property are left out. */
static uint64_t hash_field_names(uint64_t hash, const wire_value *object) {
    for (uint32_t i = 0; object->type == MSGPACK_OBJECT_MAP && i < object->via.map.size; i++)
        if (object->via.map.ptr[i].val.type != MSGPACK_OBJECT_NIL)
            hash = hash_value(hash, &object->via.map.ptr[i].key);
    const wire_value *properties = wire_find(object, "properties");
    if (properties && properties->type == MSGPACK_OBJECT_MAP)
        for (uint32_t i = 0; i < properties->via.map.size; i++)
            hash = hash_value(hash, &properties->via.map.ptr[i].key);
    return hash;
}

/* The first write to an object may be what makes it, and so it stays. A later one is replaced by
 * the next that sets the same fields. */
static uint64_t object_key(const struct change *change, uint64_t shared, const wire_value *item) {
    uint64_t first = key_of(change, KEY_OBJECT, wire_find(item, "id"));
    return change_find(change, first) ? hash_field_names(hash_with(first, shared), item) : first;
}

static bool log_put_objects(const struct change *change) {
    return change_keep_items(change, CHANGES_TO_MAPS, "objects", object_key);
}

static uint64_t dropped_object_key(const struct change *change, uint64_t shared,
                                   const wire_value *id) {
    (void)shared;
    struct change_record *first = change_find(change, key_of(change, KEY_OBJECT, id));
    if (first) /* so that the next write to this id is a first one again */
        change_store_rekey(&change->log->store, first, change_unique_key(change));
    return change_unique_key(change);
}

static bool log_drop_objects(const struct change *change) {
    return change_keep_items(change, CHANGES_TO_MAPS, "ids", dropped_object_key);
}

/* Images and sprites */

static uint64_t image_key(const struct change *change) {
    return key_of(change, KEY_IMAGE, wire_find(change->request, "image"));
}

static bool log_put_image(const struct change *change) {
    return change_keep_request(change, CHANGES_TO_IMAGES, image_key(change));
}

static bool log_drop_image(const struct change *change) {
    change_forget(change, image_key(change));
    return true;
}

static uint64_t sprite_key(const struct change *change, uint64_t shared, const wire_value *item) {
    (void)shared;
    return key_of(change, KEY_SPRITE, wire_find(item, "id"));
}

static bool log_put_sprites(const struct change *change) {
    return change_keep_items(change, CHANGES_TO_SPRITES, "sprites", sprite_key);
}

static bool log_drop_sprites(const struct change *change) {
    const wire_value *all = wire_find(change->request, "all");
    if (all && all->type == MSGPACK_OBJECT_BOOLEAN && all->via.boolean)
        change_store_remove_map(&change->log->store, CHANGES_TO_SPRITES, change->map);
    struct wire_list ids = items_in(wire_find(change->request, "ids"));
    for (size_t i = 0; i < ids.count; i++)
        change_forget(change, key_of(change, KEY_SPRITE, &ids.items[i]));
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

/* Merges a move into the record of its sprite. The move of a sprite that another client put is not
 * logged. */
static bool log_move(const struct change *change, const wire_value *move) {
    struct change_log *log = change->log;
    uint64_t key = sprite_key(change, 0, move);
    const struct change_record *record = change_find(change, key);
    if (!record || move->type != MSGPACK_OBJECT_MAP)
        return true;
    const wire_value *sprite = wire_parse(&log->parser, record->item, record->size, change->fault);
    if (!sprite)
        return false;
    struct wire_writer *out = change_begin_item(change);
    wire_open_map(out, NULL);
    for (uint32_t i = 0; i < sprite->via.map.size; i++)
        if (!move_replaces(move, text_in(&sprite->via.map.ptr[i].key)))
            change_copy_member(out, &sprite->via.map.ptr[i]);
    for (uint32_t i = 0; i < move->via.map.size; i++)
        if (move->via.map.ptr[i].val.type != MSGPACK_OBJECT_NIL)
            change_copy_member(out, &move->via.map.ptr[i]);
    wire_close(out);
    return change_keep_item(change, key, record->header);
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

/* The rules */

static const struct {
    const char *op;
    bool (*log)(const struct change *change);
} rules[] = {
    {"put_map", log_put_map},           {"load_map", log_put_map},
    {"drop_map", log_drop_map},         {"put_tileset", log_tileset},
    {"drop_tileset", log_tileset},      {"set_tiles", log_set_tiles},
    {"set_heights", log_set_heights},   {"put_objects", log_put_objects},
    {"drop_objects", log_drop_objects}, {"put_image", log_put_image},
    {"drop_image", log_drop_image},     {"put_sprites", log_put_sprites},
    {"move_sprites", log_moves},        {"drop_sprites", log_drop_sprites},
};

bool is_change_operation(struct text op) {
    static const char *const verbs[] = {"put_", "set_", "load_", "move_", "drop_"};
    for (size_t i = 0; i < COUNT_OF(verbs); i++)
        if (op.size > strlen(verbs[i]) && !memcmp(op.bytes, verbs[i], strlen(verbs[i])))
            return true;
    return false;
}

bool change_apply_rule(const struct change *change) {
    struct text op = text_in(wire_find(change->request, "op"));
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (text_is(op, rules[i].op))
            return rules[i].log(change);
    /* An operation with a view changes nothing but by its moves. */
    return is_change_operation(op) ? log_other(change) : log_moves(change);
}
