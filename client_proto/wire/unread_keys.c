#include "wire/unread_keys.h"

struct key_walk {
    void (*visit)(struct key_walk *walk, msgpack_object_kv *member);
    bool enters_unread;
    size_t visited;
    struct text *keys;
    size_t count;
};

/* A map's own keys go first, so that a long list does not hide those that follow it. */
static void walk_keys(struct key_walk *walk, const wire_value *value) {
    if (value->type == MSGPACK_OBJECT_ARRAY) {
        for (uint32_t i = 0;
             i < value->via.array.size && i < WATCHED_ITEMS && walk->visited++ < WATCHED_VALUES;
             i++)
            walk_keys(walk, &value->via.array.ptr[i]);
    } else if (value->type == MSGPACK_OBJECT_MAP) {
        msgpack_object_map map = value->via.map;
        for (uint32_t i = 0; i < map.size; i++)
            walk->visit(walk, &map.ptr[i]);
        walk->visited += map.size;
        for (uint32_t i = 0; i < map.size && walk->visited < WATCHED_VALUES; i++)
            if (walk->enters_unread || map.ptr[i].key.type != WIRE_UNREAD_KEY)
                walk_keys(walk, &map.ptr[i].val);
    }
}

static void mark(struct key_walk *walk, msgpack_object_kv *member) {
    (void)walk;
    if (member->key.type == MSGPACK_OBJECT_STR && member->val.type != MSGPACK_OBJECT_NIL)
        member->key.type = WIRE_UNREAD_KEY;
}

void wire_watch_keys(const wire_value *message) {
    walk_keys(&(struct key_walk){mark, .enters_unread = true}, message);
}

static void collect(struct key_walk *walk, msgpack_object_kv *member) {
    if (member->key.type != WIRE_UNREAD_KEY || walk->count == MAX_UNREAD_KEYS)
        return;
    const size_t longest = 80;
    size_t size = member->key.via.str.size;
    struct text key = {size ? member->key.via.str.ptr : "", size < longest ? size : longest};
    for (size_t i = 0; i < walk->count; i++)
        if (walk->keys[i].size == key.size && !memcmp(walk->keys[i].bytes, key.bytes, key.size))
            return;
    walk->keys[walk->count++] = key;
}

size_t wire_unread_keys(const wire_value *message, struct text keys[MAX_UNREAD_KEYS]) {
    struct key_walk walk = {collect, .keys = keys};
    walk_keys(&walk, message);
    return walk.count;
}
