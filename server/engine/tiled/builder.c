#include "engine/tiled/builder.h"

#include <stdlib.h>

enum { ARENA_BYTES = 1 << 13 };

static bool grow_arena(struct builder *builder, size_t capacity) {
    struct document *document = builder->document;
    if (document->bytes + capacity > builder->max_bytes)
        return FAIL(builder->fault, ISOBAKE_TOO_LARGE, "the map's files take over %d MiB to parse",
                    TILED_MAX_DOCUMENT_BYTES >> 20);
    struct document_block *arena = malloc(sizeof *arena + capacity);
    if (!arena)
        return fail_no_memory(builder->fault);
    *arena = (struct document_block){document->arena, 0, capacity};
    document->arena = arena;
    document->bytes += capacity;
    return true;
}

static void *allocate(struct builder *builder, size_t size) {
    size += -size % sizeof(uint64_t);
    struct document_block *arena = builder->document->arena;
    if ((!arena || arena->capacity - arena->used < size) &&
        !grow_arena(builder, size > ARENA_BYTES ? size : ARENA_BYTES))
        return NULL;
    arena = builder->document->arena;
    arena->used += size;
    builder->document->used_bytes += size;
    return arena->bytes + arena->used - size;
}

const char *builder_keep(struct builder *builder, struct text text) {
    if (!text.size)
        return "";
    char *copy = allocate(builder, text.size + 1);
    if (copy)
        *(char *)mempcpy(copy, text.bytes, text.size) = '\0';
    return copy;
}

static struct element *append(struct builder *builder, enum element_kind kind, const char *name,
                              const char *text) {
    struct element *element = name && text ? allocate(builder, sizeof *element) : NULL;
    if (!element)
        return NULL;
    *element = (struct element){name, text, .document = builder->document, builder->line, kind};
    struct element *parent = builder_element(builder, 0);
    if (!parent)
        return builder->document->root = element;
    struct element **last = &builder->open[builder->depth - 1].last_child;
    *(*last ? &(*last)->next : &parent->first) = element;
    return *last = element;
}

bool builder_add(struct builder *builder, enum element_kind kind, const char *name,
                 struct text text) {
    return append(builder, kind, name, builder_keep(builder, text)) != NULL;
}

bool builder_open(struct builder *builder, enum element_kind kind, const char *name) {
    if (builder->depth == TILED_MAX_DEPTH)
        return FAIL(builder->fault, ISOBAKE_TOO_LARGE, "the file nests more than %d levels deep",
                    TILED_MAX_DEPTH);
    struct element *element = append(builder, kind, name, "");
    if (!element)
        return false;
    builder->open[builder->depth].element = element;
    builder->open[builder->depth++].last_child = NULL;
    return true;
}

bool builder_attach_payload(struct builder *builder) {
    struct kept_payload *kept = allocate(builder, sizeof *kept);
    if (!kept)
        return false;
    *kept = (struct kept_payload){.next = builder->document->payloads};
    builder->document->payloads = kept;
    builder_element(builder, 0)->payload = &kept->payload;
    return true;
}

bool builder_add_data(struct builder *builder, struct text bytes) {
    if (!builder_open(builder, ELEMENT_STRING, "data") || !builder_attach_payload(builder))
        return false;
    struct payload *payload = builder_element(builder, 0)->payload;
    builder_close(builder);
    payload->bytes = malloc(bytes.size + 1);
    if (!payload->bytes)
        return fail_no_memory(builder->fault);
    memcpy(payload->bytes, bytes.bytes, bytes.size);
    payload->size = payload->capacity = bytes.size;
    return true;
}

bool builder_start(struct builder *builder, const char *name, struct fault *fault) {
    struct document *document = builder->document = calloc(1, sizeof *document);
    builder->max_bytes = TILED_MAX_DOCUMENT_BYTES;
    builder->fault = fault;
    if (!document)
        return fail_no_memory(fault);
    document->path = document->name = builder_keep(builder, text_of(name));
    return document->name && builder_open(builder, ELEMENT_OBJECT, "");
}

bool builder_read_input(struct builder *builder) {
    builder->input.bytes = builder->buffer;
    return source_read(builder->descriptor, builder->buffer, sizeof builder->buffer,
                       &builder->input.size, builder->fault);
}
