#include "engine/tiled/builder.h"

#include <ctype.h>
#include <stdlib.h>
#include <unistd.h>

enum { ARENA_BYTES = 1 << 13 };

struct arena {
    struct arena *previous;
    size_t used, capacity;
    char bytes[];
};

struct kept_payload {
    struct payload payload;
    struct kept_payload *next;
};

static bool grow_arena(struct builder *builder, size_t capacity) {
    struct document *document = builder->document;
    if (document->bytes + capacity > builder->max_bytes)
        return FAIL(builder->fault, ISOBAKE_TOO_LARGE, "the map's files take over %d MiB to parse",
                    TILED_MAX_DOCUMENT_BYTES >> 20);
    struct arena *arena = malloc(sizeof *arena + capacity);
    if (!arena)
        return fail_no_memory(builder->fault);
    *arena = (struct arena){document->arena, 0, capacity};
    document->arena = arena;
    document->bytes += capacity;
    return true;
}

static void *allocate(struct builder *builder, size_t size) {
    size += -size % sizeof(uint64_t);
    struct arena *arena = builder->document->arena;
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

bool builder_read_piece(struct builder *builder) {
    builder->piece.bytes = builder->buffer;
    return source_read(builder->descriptor, builder->buffer, sizeof builder->buffer,
                       &builder->piece.size, builder->fault);
}

/* Goes by what the file holds, so its extension does not matter. */
static bool parse(struct builder *builder) {
    struct text *piece = &builder->piece;
    if (!builder_read_piece(builder))
        return false;
    if (piece->size >= 3 && !memcmp(piece->bytes, "\xef\xbb\xbf", 3))
        *piece = (struct text){piece->bytes + 3, piece->size - 3};
    for (; piece->size && isspace((uint8_t)*piece->bytes); piece->bytes++, piece->size--)
        builder->line += *piece->bytes == '\n';
    if (!piece->size)
        return FAIL(builder->fault, ISOBAKE_BAD_MAP, "the file is empty");
    if (*piece->bytes == '{')
        return parse_json(builder);
    bool utf16 = (uint8_t)*piece->bytes >= 0xfe;
    if (utf16 && memchr(piece->bytes, '{', piece->size < 4 ? piece->size : 4))
        return FAIL(builder->fault, ISOBAKE_BAD_MAP,
                    "the file is JSON in UTF-16: save it as UTF-8");
    if (utf16 || *piece->bytes == '<')
        return parse_xml(builder);
    return FAIL(builder->fault, ISOBAKE_BAD_MAP, "the file is neither Tiled's XML nor its JSON");
}

static bool build(struct builder *builder, const struct sources *sources, const char *path) {
    struct document *document = builder->document;
    size_t size;
    document->path = builder_keep(builder, text_of(path));
    if (!document->path || !source_open(sources, path, &builder->descriptor, &size, builder->fault))
        return false;
    document->name = source_name(sources, document->path);
    bool ok = size <= TILED_MAX_FILE_BYTES
                  ? parse(builder)
                  : FAIL(builder->fault, ISOBAKE_TOO_LARGE, "the file is larger than %d MiB",
                         TILED_MAX_FILE_BYTES >> 20);
    close(builder->descriptor);
    if (!ok)
        fault_prefix(builder->fault, "%s:%u", document->name, builder->line);
    return ok;
}

struct document *document_load(const struct sources *sources, const char *path, size_t max_bytes,
                               struct fault *fault) {
    struct document *document = calloc(1, sizeof *document);
    struct builder builder = {document, max_bytes, fault, .line = 1};
    if (document ? build(&builder, sources, path) : fail_no_memory(fault))
        return document;
    document_destroy(document);
    return NULL;
}

void document_destroy(struct document *document) {
    if (!document)
        return;
    for (struct kept_payload *kept = document->payloads; kept; kept = kept->next)
        payload_finish(&kept->payload);
    while (document->arena) {
        struct arena *arena = document->arena;
        document->arena = arena->previous;
        free(arena);
    }
    free(document);
}
