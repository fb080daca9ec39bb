/* Builds a document element by element. For the XML and JSON parsers, it also reads the file a
 * buffer at a time. */
#pragma once

#include "engine/tiled/document.h"
#include "engine/tiled/limits.h"

/* A document owns a list of each of these two, and frees them when it is destroyed. */
struct document_block {
    struct document_block *previous;
    size_t used, capacity;
    char bytes[];
};

struct kept_payload {
    struct payload payload;
    struct kept_payload *next;
};

struct builder {
    struct document *document;
    size_t max_bytes;
    struct fault *fault;
    uint32_t line; /* the parser keeps it up to date */

    int depth;
    struct {
        struct element *element, *last_child;
    } open[TILED_MAX_DEPTH];

    int descriptor;
    struct text input; /* empty at the end of the file */
    char buffer[1 << 16];
};

/* Starts a document that comes from no file, in a zeroed builder. Messages call it `name`. The
 * caller destroys `builder->document`, even on failure. */
bool builder_start(struct builder *builder, const char *name, struct fault *fault);

bool builder_read_input(struct builder *builder);

/* The element that is open, or with `up` above 0 an ancestor. Null beyond the root. */
static inline struct element *builder_element(const struct builder *builder, int up) {
    return up < builder->depth ? builder->open[builder->depth - 1 - up].element : NULL;
}

/* A copy that lasts as long as the document. Null on failure. */
const char *builder_keep(struct builder *builder, struct text text);

/* Each adds a child to the open element. `name` is from builder_keep(); if that failed, so does
 * this. */
bool builder_add(struct builder *builder, enum element_kind kind, const char *name,
                 struct text text);
bool builder_open(struct builder *builder, enum element_kind kind, const char *name);

static inline void builder_close(struct builder *builder) {
    builder->depth--;
}

/* Gives the open element an empty payload. */
bool builder_attach_payload(struct builder *builder);

/* Adds a child "data" whose payload is a copy of the bytes. */
bool builder_add_data(struct builder *builder, struct text bytes);

static inline bool builder_refuse_long_text(struct builder *builder) {
    return FAIL(builder->fault, ISOBAKE_TOO_LARGE, "a value is longer than %d MiB",
                TILED_MAX_TEXT_BYTES >> 20);
}

/* Each starts with the `input` that has been read. The caller adds the file and line to a fault. */
bool parse_xml(struct builder *builder);
bool parse_json(struct builder *builder);
