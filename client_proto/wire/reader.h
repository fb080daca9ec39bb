/* Unpacks an untrusted message and reads its fields, with errors that name them. */
#pragma once

#include "base/fault.h"
#include "base/text.h"
#include "wire/protocol.h"

#include <msgpack.h>

typedef msgpack_object wire_value;

/* Zero it to start. Messages of ordinary size after the first allocate nothing. */
struct wire_parser {
    msgpack_zone *zone;
    wire_value root;
};

/* Unpacks a message, which must be one map. Null on failure. The result points into `bytes` and
 * into the parser, and lasts until the parser's next use. */
const wire_value *wire_parse(struct wire_parser *parser, const void *bytes, size_t size,
                             struct fault *fault);

/* Gives back the memory that a large message took. */
void wire_parser_clear(struct wire_parser *parser);
void wire_parser_finish(struct wire_parser *parser);

/* The type of a string key that is watched and has not been read. See unread_keys.h. */
#define WIRE_UNREAD_KEY ((msgpack_object_type)0x0f)

/* Marks a member's key as read and returns it, for a map whose keys are data and not field
 * names. */
static inline const wire_value *wire_key(msgpack_object_kv *member) {
    if (member->key.type == WIRE_UNREAD_KEY)
        member->key.type = MSGPACK_OBJECT_STR;
    return &member->key;
}

/* A member of a map. Null if it is missing or nil, or if `map` is null or no map. */
static inline const wire_value *wire_find(const wire_value *map, const char *key) {
    if (!map || map->type != MSGPACK_OBJECT_MAP)
        return NULL;
    for (uint32_t i = 0; i < map->via.map.size; i++) {
        msgpack_object_kv *member = &map->via.map.ptr[i];
        if ((member->key.type == MSGPACK_OBJECT_STR || member->key.type == WIRE_UNREAD_KEY) &&
            text_is((struct text){member->key.via.str.ptr, member->key.via.str.size}, key)) {
            wire_key(member);
            return member->val.type == MSGPACK_OBJECT_NIL ? NULL : &member->val;
        }
    }
    return NULL;
}

/* Marks a key as read, so that it is not reported as ignored. Use it for a valid key that this
 * request does not need. */
static inline void wire_accept(const wire_value *map, const char *key) {
    wire_find(map, key);
}

struct wire_list {
    const wire_value *items;
    size_t count;
};

/* Each of these fails with `bad_request` if `value` is null or of another kind. `name` is what the
 * message calls the field. A number may be any integer or float that holds it. */
bool wire_as_bool(const wire_value *value, const char *name, bool *out, struct fault *fault);
bool wire_as_int(const wire_value *value, const char *name, int64_t min, int64_t max, int64_t *out,
                 struct fault *fault);
bool wire_as_double(const wire_value *value, const char *name, double *out, struct fault *fault);
bool wire_as_finite(const wire_value *value, const char *name, double *out, struct fault *fault);
bool wire_as_text(const wire_value *value, const char *name, struct text *out, struct fault *fault);
bool wire_as_bin(const wire_value *value, const char *name, struct text *out, struct fault *fault);
bool wire_as_list(const wire_value *value, const char *name, struct wire_list *out,
                  struct fault *fault);
bool wire_expect_map(const wire_value *value, const char *name, struct fault *fault);

/* "#rrggbb" or "#rrggbbaa", as the bytes R, G, B, A from the lowest up. Not premultiplied. */
bool wire_as_color(const wire_value *value, const char *name, uint32_t *out, struct fault *fault);

/* Optional members of a map: `*out` keeps its value if the member is missing. */
bool wire_optional_bool(const wire_value *map, const char *key, bool *out, struct fault *fault);
bool wire_optional_int(const wire_value *map, const char *key, int64_t min, int64_t max,
                       int64_t *out, struct fault *fault);
bool wire_optional_finite(const wire_value *map, const char *key, double *out, struct fault *fault);
