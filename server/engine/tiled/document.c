#include "engine/tiled/builder.h"

#include "engine/codecs/decode.h"

#include <ctype.h>
#include <stdlib.h>
#include <unistd.h>

/* Goes by what the file holds, so its extension does not matter. */
static bool parse(struct builder *builder) {
    struct text *input = &builder->input;
    if (!builder_read_input(builder))
        return false;
    if (input->size >= 3 && !memcmp(input->bytes, "\xef\xbb\xbf", 3))
        *input = (struct text){input->bytes + 3, input->size - 3};
    for (; input->size && isspace((uint8_t)*input->bytes); input->bytes++, input->size--)
        builder->line += *input->bytes == '\n';
    if (!input->size)
        return FAIL(builder->fault, ISOBAKE_BAD_MAP, "the file is empty");
    if (*input->bytes == '{')
        return parse_json(builder);
    bool utf16 = (uint8_t)*input->bytes >= 0xfe;
    if (utf16 && memchr(input->bytes, '{', input->size < 4 ? input->size : 4))
        return FAIL(builder->fault, ISOBAKE_BAD_MAP,
                    "the file is JSON in UTF-16: save it as UTF-8");
    if (utf16 || *input->bytes == '<')
        return parse_xml(builder);
    if (is_git_lfs_pointer(input->bytes, input->size))
        return FAIL(builder->fault, ISOBAKE_BAD_MAP, "the file is " GIT_LFS_POINTER);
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
        struct document_block *arena = document->arena;
        document->arena = arena->previous;
        free(arena);
    }
    free(document);
}

size_t document_bytes(const struct document *document) {
    size_t bytes = document->bytes;
    for (const struct kept_payload *kept = document->payloads; kept; kept = kept->next)
        bytes += kept->payload.capacity;
    return bytes;
}
