/* Borrowed strings from a message: counted, not terminated, and not trusted. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

struct text {
    const char *bytes;
    size_t size;
};

struct text_list {
    const struct text *items;
    size_t count;
};

/* The arguments for "%.*s", cut to a length that suits a message. */
#define TEXT_ARG(text) (int)((text).size < 80 ? (text).size : 80), (text).bytes

static inline struct text text_of(const char *string) {
    return (struct text){string, strlen(string)};
}

/* Fills `texts`, which has room for them all. */
static inline struct text_list texts_of(const char *const *strings, size_t count,
                                        struct text *texts) {
    for (size_t i = 0; i < count; i++)
        texts[i] = text_of(strings[i]);
    return (struct text_list){texts, count};
}

static inline bool text_is(struct text text, const char *string) {
    return text.size == strlen(string) && !memcmp(text.bytes, string, text.size);
}

/* Returns what stands before `separator`, or all there is, and moves `rest` past it. */
static inline struct text text_cut(struct text *rest, char separator) {
    const char *found = rest->size ? memchr(rest->bytes, separator, rest->size) : NULL;
    struct text before = *rest;
    if (!found) {
        rest->size = 0;
        return before;
    }
    before.size = (size_t)(found - rest->bytes);
    *rest = (struct text){found + 1, rest->size - before.size - 1};
    return before;
}

/* Moves `text` past a prefix, if it has it. */
static inline bool text_skip(struct text *text, const char *prefix) {
    size_t size = strlen(prefix);
    if (text->size < size || memcmp(text->bytes, prefix, size))
        return false;
    *text = (struct text){text->bytes + size, text->size - size};
    return true;
}

/* How many bytes at the start of `text` are well-formed UTF-8. */
size_t text_valid_prefix(struct text text);
