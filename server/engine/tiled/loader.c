#include "engine/tiled/loader.h"

#include <search.h>
#include <stdlib.h>

bool loader_charge_text(struct loader *loader, const struct element *where, size_t bytes) {
    loader->used.property_bytes += bytes;
    return loader->used.property_bytes <= TILED_MAX_PROPERTY_BYTES ||
           FAIL_AT(where, loader->fault, ISOBAKE_TOO_LARGE,
                   "names and properties take more than %d MiB", TILED_MAX_PROPERTY_BYTES >> 20);
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(((const struct document *)a)->path, ((const struct document *)b)->path);
}

/* A file is parsed once, but read through again for each tileset or object that names it. */
static bool charge_reuse(struct loader *loader, const struct document *document) {
    loader->used.document_bytes += document->used_bytes;
    return loader->used.document_bytes <= TILED_MAX_DOCUMENT_BYTES ||
           FAIL(loader->fault, ISOBAKE_TOO_LARGE,
                "%s is used so often that the map's files come to over %d MiB", document->name,
                TILED_MAX_DOCUMENT_BYTES >> 20);
}

static const struct document *shared_document(struct loader *loader, const char *path) {
    struct document **known =
        tfind(&(struct document){.path = path}, &loader->documents, compare_paths);
    if (known)
        return charge_reuse(loader, *known) ? *known : NULL;
    struct document *document =
        document_load(&loader->sources, path,
                      TILED_MAX_DOCUMENT_BYTES - loader->used.document_bytes, loader->fault);
    if (!document)
        return NULL;
    loader->used.document_bytes += document->bytes;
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

/* Many objects may name one template, which is then tried and warned of once. */
struct unreadable_file {
    const char *path;
    struct problem *problem;
    char path_bytes[];
};

static int compare_unreadable(const void *a, const void *b) {
    return strcmp(((const struct unreadable_file *)a)->path,
                  ((const struct unreadable_file *)b)->path);
}

static bool remember_unreadable(struct loader *loader, const char *path, struct problem *problem) {
    struct unreadable_file *file = malloc(sizeof *file + strlen(path) + 1);
    if (file)
        *file = (struct unreadable_file){file->path_bytes, problem};
    if (file && memcpy(file->path_bytes, path, strlen(path) + 1) &&
        tsearch(file, &loader->unreadable, compare_unreadable))
        return true;
    free(file);
    return fail_no_memory(loader->fault);
}

bool loader_follow(struct loader *loader, const struct element *reference, const char *kind,
                   const struct element **root, struct problem **problem) {
    if (loader->in_memory) {
        const struct document *tileset =
            loader->in_memory->tilesets[strtoul(reference->text, NULL, 10)];
        *root = tileset->root;
        *problem = NULL;
        return charge_reuse(loader, tileset);
    }
    char path[PATH_MAX];
    bool located = source_locate(&loader->sources, reference->document->path, reference->text, path,
                                 loader->fault);
    struct unreadable_file wanted = {.path = located ? path : reference->text};
    struct unreadable_file **known = tfind(&wanted, &loader->unreadable, compare_unreadable);
    *problem = known ? (*known)->problem : NULL;
    *root = located && !known ? loader_open(loader, path, kind) : NULL;
    if (*root || *problem)
        return true;
    element_blame(reference, loader->fault);
    if (loader->fault->status == ISOBAKE_BAD_MAP)
        *problem =
            note_problem(loader, strcmp(kind, "template") ? WARNING_TILESET : WARNING_TEMPLATE,
                         located ? path : NULL);
    return *problem && remember_unreadable(loader, wanted.path, *problem);
}

static void keep(void *image) {
    (void)image; /* the map owns it */
}

static void destroy_document(void *document) {
    document_destroy(document);
}

/* The map keeps an image's encoded bytes only if it has yet to decode them. */
static void hand_over_image(struct loader *loader, struct image_file *file) {
    struct source_image *source = &file->source;
    file->loader = NULL;
    if (source->pixels) {
        encoded_image_unref(source->encoded);
        source->encoded = NULL;
    } else if (source->encoded) {
        tileset_count_art(&loader->def->tileset, source->encoded->size);
    }
}

void loader_finish(struct loader *loader) {
    tdestroy(loader->documents, destroy_document);
    tdestroy(loader->images, keep);
    tdestroy(loader->unreadable, free);
    for (struct image_file *file = loader->first_image; file; file = file->next)
        hand_over_image(loader, file);
    object_art_set_finish(&loader->art);
    free(loader->tilesets);
    map_unref(loader->map);
    map_def_unref(loader->def);
}
