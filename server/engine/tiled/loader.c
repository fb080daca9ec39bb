#include "engine/tiled/loader.h"

#include <search.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void loader_warn(struct loader *loader, enum warning kind, const struct element *where,
                 const char *format, ...) {
    if (!loader->options->warn || loader->warnings_given >> kind & 1)
        return;
    loader->warnings_given |= 1u << kind;
    struct fault warning = {0};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(warning.message, sizeof warning.message, format, arguments);
    va_end(arguments);
    element_blame(where, &warning);
    loader->options->warn(loader->options->context, warning.message);
}

bool loader_charge_text(struct loader *loader, const struct element *where, size_t bytes) {
    loader->property_bytes += bytes;
    return loader->property_bytes <= TILED_MAX_PROPERTY_BYTES ||
           FAIL_AT(where, loader->fault, ISOBAKE_TOO_LARGE,
                   "names and properties take more than %d MiB", TILED_MAX_PROPERTY_BYTES >> 20);
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(((const struct document *)a)->path, ((const struct document *)b)->path);
}

/* A file is parsed once, but read through again for each tileset or object that names it. */
static bool charge_reuse(struct loader *loader, const struct document *document) {
    loader->document_bytes += document->used_bytes;
    return loader->document_bytes <= TILED_MAX_DOCUMENT_BYTES ||
           FAIL(loader->fault, ISOBAKE_TOO_LARGE,
                "%s is used so often that the map's files come to over %d MiB", document->name,
                TILED_MAX_DOCUMENT_BYTES >> 20);
}

static const struct document *shared_document(struct loader *loader, const char *path) {
    struct document **known =
        tfind(&(struct document){.path = path}, &loader->documents, compare_paths);
    if (known)
        return charge_reuse(loader, *known) ? *known : NULL;
    struct document *document = document_load(
        &loader->sources, path, TILED_MAX_DOCUMENT_BYTES - loader->document_bytes, loader->fault);
    if (!document)
        return NULL;
    loader->document_bytes += document->bytes;
    if (tsearch(document, &loader->documents, compare_paths))
        return document;
    document_destroy(document);
    fail_no_memory(loader->fault);
    return NULL;
}

const struct element *loader_open(struct loader *loader, const char *path, const char *kind) {
    const struct document *document = shared_document(loader, path);
    if (!document)
        return NULL;
    const struct element *root = document->root;
    const char *found = root->kind == ELEMENT_TAG ? root->name : element_string(root, "type", kind);
    if (!strcmp(found, kind))
        return root;
    fault_set(loader->fault, ISOBAKE_BAD_MAP, "the file holds a '%.40s', not a Tiled %s", found,
              kind);
    element_blame(root, loader->fault);
    return NULL;
}

const struct element *loader_follow(struct loader *loader, const struct element *reference,
                                    const char *kind) {
    if (loader->in_memory) {
        const struct document *tileset =
            loader->in_memory->tilesets[strtoul(reference->text, NULL, 10)];
        return charge_reuse(loader, tileset) ? tileset->root : NULL;
    }
    char path[PATH_MAX];
    const struct element *root = NULL;
    if (source_locate(&loader->sources, reference->document->path, reference->text, path,
                      loader->fault))
        root = loader_open(loader, path, kind);
    if (!root)
        element_blame(reference, loader->fault);
    return root;
}

static void destroy_document(void *document) {
    document_destroy(document);
}

void loader_finish(struct loader *loader) {
    tdestroy(loader->documents, destroy_document);
    tdestroy(loader->images, free);
    object_art_set_finish(&loader->art);
    free(loader->tilesets);
    map_unref(loader->map);
    map_def_unref(loader->def);
}
