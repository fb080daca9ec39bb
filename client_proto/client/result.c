#include "client/result.h"

#include "base/list.h"

#include <stdalign.h>
#include <stdlib.h>

enum { BLOCK_BYTES = 4000 };

/* The caller's struct lies at the start of the first block, which is how the rest are found. */
struct result_block {
    struct result_block *next;
    size_t used, capacity;
    alignas(max_align_t) uint8_t bytes[];
};

void isobake_free(const void *result) {
    if (!result)
        return;
    for (struct result_block *block = container_of(result, struct result_block, bytes), *next;
         block; block = next) {
        next = block->next;
        free(block);
    }
}

bool result_check(struct result *result, bool ok) {
    result->failed |= !ok;
    return !result->failed;
}

static struct result_block *add_block(struct result *result, size_t size) {
    size_t capacity = size > BLOCK_BYTES ? size : BLOCK_BYTES;
    struct result_block *block = calloc(1, sizeof *block + capacity);
    if (!block) {
        result_check(result, fail_no_memory(result->fault));
        return NULL;
    }
    block->capacity = capacity;
    *(result->current ? &result->current->next : &result->first) = block;
    return result->current = block;
}

void *result_allocate(struct result *result, size_t count, size_t size) {
    if (result->failed || !count)
        return NULL;
    /* This cannot overflow, since a reply's values and bytes are limited. */
    size_t bytes = (count * size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    struct result_block *block = result->current;
    if (!block || bytes > block->capacity - block->used)
        block = add_block(result, bytes);
    if (!block)
        return NULL;
    block->used += bytes;
    return block->bytes + block->used - bytes;
}

bool result_build(const struct reply *reply, size_t size, result_filler *fill, void *out,
                  struct fault *fault) {
    if (!out)
        return true;
    struct result result = {.fault = fault};
    void *root = result_allocate(&result, 1, size);
    if (root)
        fill(&result, reply->body, root);
    if (result.failed)
        isobake_free(root);
    else
        memcpy(out, &root, sizeof root);
    return !result.failed;
}

static const char *copy_text(struct result *result, struct text text) {
    char *copy = text.size ? result_allocate(result, text.size + 1, 1) : NULL;
    return copy ? memcpy(copy, text.bytes, text.size) : "";
}

const char *result_as_string(struct result *result, const wire_value *value, const char *name) {
    struct text text;
    if (result->failed || !result_check(result, wire_as_text(value, name, &text, result->fault)))
        return "";
    return copy_text(result, text);
}

isobake_bytes result_as_bytes(struct result *result, const wire_value *value, const char *name) {
    struct text bin;
    if (result->failed || !result_check(result, wire_as_bin(value, name, &bin, result->fault)))
        return (isobake_bytes){0};
    return (isobake_bytes){copy_text(result, bin), bin.size};
}

int64_t result_as_int(struct result *result, const wire_value *value, const char *name, int64_t min,
                      int64_t max) {
    int64_t integer = 0;
    if (!result->failed)
        result_check(result, wire_as_int(value, name, min, max, &integer, result->fault));
    return integer;
}

struct wire_list result_as_list(struct result *result, const wire_value *value, const char *name) {
    struct wire_list list = {0};
    if (!result->failed)
        result_check(result, wire_as_list(value, name, &list, result->fault));
    return list;
}

/* The two items of [x, y], or null. */
static const wire_value *as_pair(struct result *result, const wire_value *value, const char *name) {
    struct wire_list pair = result_as_list(result, value, name);
    if (!result->failed && pair.count != 2)
        result_check(result, FAIL(result->fault, ISOBAKE_BAD_REQUEST, "%s must be [x, y]", name));
    return result->failed ? NULL : pair.items;
}

isobake_tile result_as_tile(struct result *result, const wire_value *value, const char *name) {
    const wire_value *pair = as_pair(result, value, name);
    isobake_tile tile = {0};
    if (pair) {
        tile.x = (int32_t)result_as_int(result, &pair[0], name, INT32_MIN, INT32_MAX);
        tile.y = (int32_t)result_as_int(result, &pair[1], name, INT32_MIN, INT32_MAX);
    }
    return tile;
}

isobake_point result_as_point(struct result *result, const wire_value *value, const char *name) {
    const wire_value *pair = as_pair(result, value, name);
    isobake_point point = {0};
    if (pair)
        result_check(result, wire_as_finite(&pair[0], name, &point.x, result->fault) &&
                                 wire_as_finite(&pair[1], name, &point.y, result->fault));
    return point;
}

const char *result_string(struct result *result, const wire_value *map, const char *key) {
    return result_as_string(result, wire_find(map, key), key);
}

int64_t result_int(struct result *result, const wire_value *map, const char *key, int64_t min,
                   int64_t max) {
    return result_as_int(result, wire_find(map, key), key, min, max);
}

struct wire_list result_list(struct result *result, const wire_value *map, const char *key) {
    return result_as_list(result, wire_find(map, key), key);
}

const char *result_string_or(struct result *result, const wire_value *map, const char *key,
                             const char *fallback) {
    return wire_find(map, key) ? result_string(result, map, key) : fallback;
}

bool result_bool_or(struct result *result, const wire_value *map, const char *key, bool fallback) {
    if (!result->failed)
        result_check(result, wire_optional_bool(map, key, &fallback, result->fault));
    return fallback;
}

int64_t result_optional_int(struct result *result, const wire_value *map, const char *key,
                            int64_t min, int64_t max) {
    return wire_find(map, key) ? result_int(result, map, key, min, max) : 0;
}

double result_optional_number(struct result *result, const wire_value *map, const char *key) {
    double number = 0;
    if (!result->failed)
        result_check(result, wire_optional_finite(map, key, &number, result->fault));
    return number;
}

struct wire_list result_optional_list(struct result *result, const wire_value *map,
                                      const char *key) {
    return wire_find(map, key) ? result_list(result, map, key) : (struct wire_list){0};
}

int result_choice(struct result *result, const wire_value *map, const char *key,
                  const char *const *words, size_t count) {
    struct text word = text_of("");
    if (!result->failed)
        result_check(result, wire_as_text(wire_find(map, key), key, &word, result->fault));
    size_t index = 0;
    while (index < count && !text_is(word, words[index]))
        index++;
    return (int)index;
}

const void *result_linked_list(struct result *result, struct wire_list items, size_t size,
                               result_filler *fill) {
    const void *first = NULL;
    void *link = &first;
    for (size_t i = 0; i < items.count; i++) {
        void *member = result_allocate(result, 1, size);
        if (!member ||
            !result_check(result, wire_expect_map(&items.items[i], "an item", result->fault)))
            break;
        fill(result, &items.items[i], member);
        memcpy(link, &member, sizeof member);
        link = member;
    }
    return first;
}
