/* A Tiled file as a tree, whichever syntax it was written in.
 *
 * XML's attributes and child elements, and JSON's members and items, are all elements here. The two
 * syntaxes then differ in little more than whether a list has an element of its own. */
#pragma once

#include "engine/tiled/payload.h"
#include "engine/tiled/source.h"

enum element_kind {
    ELEMENT_STRING,
    ELEMENT_NUMBER, /* JSON only, as are the next two */
    ELEMENT_BOOL,
    ELEMENT_ARRAY,
    ELEMENT_OBJECT,
    ELEMENT_TAG /* XML only */
};

struct element {
    const char *name; /* "" for an item of an array */
    const char *text; /* never null */
    struct element *first, *next;
    struct payload *payload; /* of layer or image data; a reader may finish it early */
    const struct document *document;
    uint32_t line;
    enum element_kind kind;
};

struct document {
    const char *path;
    const char *name; /* for messages */
    struct element *root;
    struct document_block *arena;
    struct kept_payload *payloads;
    size_t bytes, used_bytes; /* of the arena */
};

/* Parses a located file into at most `max_bytes` of elements. Null on failure. */
struct document *document_load(const struct sources *sources, const char *path, size_t max_bytes,
                               struct fault *fault);
void document_destroy(struct document *document);

/* The document's memory, with its payloads. */
size_t document_bytes(const struct document *document);

/* The first child of that name. Null if there is none, or no parent. */
const struct element *element_child(const struct element *parent, const char *name);

/* The members of a list: JSON's in the child `list`, or XML's tags in the parent itself that are
 * called `tag`. A null `tag` matches any. */
const struct element *element_first(const struct element *parent, const char *list,
                                    const char *tag);
const struct element *element_next(const struct element *member, const char *tag);

/* NOLINTBEGIN(bugprone-macro-parentheses): `member` is a name to declare */
#define element_for_each(member, parent, list, tag)                                                \
    for (const struct element *member = element_first(parent, list, tag); member;                  \
         member = element_next(member, tag))
/* NOLINTEND(bugprone-macro-parentheses) */

const char *element_string(const struct element *parent, const char *name, const char *fallback);

/* Each leaves `*value` as it is if the child is absent. */
bool element_number(const struct element *parent, const char *name, double min, double max,
                    double *value, struct fault *fault);
bool element_int(const struct element *parent, const char *name, int32_t min, int32_t max,
                 int32_t *value, struct fault *fault);
bool element_bool(const struct element *parent, const char *name, bool *value, struct fault *fault);

/* [#][AA]RRGGBB, [#]RGB or a name, to a pixel that is not premultiplied. */
bool element_color(const struct element *parent, const char *name, uint32_t *value,
                   struct fault *fault);

/* The index of the child's text in `words`, which ends with null. */
bool element_word(const struct element *parent, const char *name, const char *const *words,
                  int *value, struct fault *fault);

bool element_require(const struct element *parent, const char *name, struct fault *fault);

/* Puts the element's file and line before the fault's message, and gives false. A document
 * from memory has no lines, and may have no name. */
static inline bool element_blame(const struct element *element, struct fault *fault) {
    if (element->line)
        fault_prefix(fault, "%s:%u", element->document->name, element->line);
    else if (*element->document->name)
        fault_prefix(fault, "%s", element->document->name);
    return false;
}

#define FAIL_AT(element, fault, ...) (fault_set(fault, __VA_ARGS__), element_blame(element, fault))

/* Whether all of `text` is one finite number. */
bool text_to_number(const char *text, double *number);
