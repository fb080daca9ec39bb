#include "engine/tiled/loader.h"

#include "base/hash.h"
#include "base/list.h"
#include "engine/codecs/decode.h"

#include <search.h>
#include <stdlib.h>
#include <unistd.h>
#include <xxhash.h>

enum { HEAD_BYTES = 4096 /* enough for the size of nearly any image */ };

/* The decoders report `bad_request`, but an image of a map makes it a `bad_map`. */
static bool blame_map(struct fault *fault) {
    if (fault->status == ISOBAKE_BAD_REQUEST)
        fault->status = ISOBAKE_BAD_MAP;
    return false;
}

/* Takes over the image's pixels. */
static struct shared_image *share(struct shared_set *set, uint64_t key, struct image image,
                                  uint32_t color_key, struct fault *fault) {
    for (size_t i = 0; color_key && i < (size_t)image.w * (size_t)image.h; i++)
        if (image.pixels[i] == color_key)
            image.pixels[i] = 0;
    struct shared_image *pixels = shared_image_create(set, key, image);
    if (!pixels)
        fail_no_memory(fault);
    return pixels;
}

/* A file that another map has decoded is not decoded again. */
static struct shared_image *decode(struct shared_set *set, struct text bytes, uint32_t color_key,
                                   struct fault *fault) {
    uint64_t key = XXH3_64bits_withSeed(bytes.bytes, bytes.size, color_key);
    struct shared_image *known = shared_image_find(set, key);
    struct image image;
    if (known)
        return known;
    if (decode_image(bytes.bytes, bytes.size, TILED_MAX_IMAGE_PIXELS, &image, fault))
        return share(set, key, image, color_key, fault);
    blame_map(fault);
    return NULL;
}

/* Gives up to `most` bytes of a file, for the caller to free. Null on failure. */
static char *read_file(const struct sources *sources, const char *path, size_t most, size_t *size,
                       struct fault *fault) {
    int descriptor;
    if (!source_open(sources, path, &descriptor, size, fault))
        return NULL;
    bool fits = *size <= TILED_MAX_FILE_BYTES ||
                FAIL(fault, ISOBAKE_TOO_LARGE, "%s: the file is larger than %d MiB",
                     source_name(sources, path), TILED_MAX_FILE_BYTES >> 20);
    size_t wanted = *size < most ? *size : most;
    char *bytes = fits ? calloc(wanted + 1, 1) : NULL;
    bool ok = fits &&
              (bytes ? source_read(descriptor, bytes, wanted, size, fault) : fail_no_memory(fault));
    close(descriptor);
    if (ok)
        return bytes;
    free(bytes);
    return NULL;
}

static struct shared_image *read_picture(struct loader *loader, const struct image_file *file) {
    size_t size;
    char *bytes = read_file(&loader->sources, file->path, SIZE_MAX, &size, loader->fault);
    struct shared_image *pixels = bytes
                                      ? decode(loader->options->shared, (struct text){bytes, size},
                                               file->color_key, loader->fault)
                                      : NULL;
    if (bytes && !pixels)
        fault_prefix(loader->fault, "%s", source_name(&loader->sources, file->path));
    free(bytes);
    return pixels;
}

static struct shared_image *read_map_picture(struct loader *loader, const struct image_file *file) {
    struct image image;
    if (!file->read_map(loader, file->path, false, &image))
        return NULL;
    uint64_t key =
        XXH3_64bits_withSeed(image.pixels, (size_t)image.w * (size_t)image.h * sizeof(uint32_t),
                             hash_with(file->color_key, (uint32_t)image.w));
    return share(loader->options->shared, key, image, file->color_key, loader->fault);
}

static struct shared_image *read_image_file(const struct source_image *source,
                                            struct shared_set *set, struct fault *fault) {
    const struct image_file *file = container_of(source, struct image_file, source);
    struct loader later = {.options = &(struct tiled_options){.shared = set}, .fault = fault};
    memcpy(later.sources.root, file->path, file->root_length);
    struct loader *loader = file->loader ? file->loader : &later;
    struct shared_image *pixels = (file->read_map ? read_map_picture : read_picture)(loader, file);
    if (!pixels || (pixels->image.w == source->w && pixels->image.h == source->h))
        return pixels;
    shared_image_unref(pixels);
    fault_set(fault, ISOBAKE_BAD_MAP, "%s: its size has changed since the map was loaded",
              source_name(&loader->sources, file->path));
    return NULL;
}

static bool looks_like_map(const char *head) {
    return head[strspn(head, "\xef\xbb\xbf \t\r\n")] == '{' || strstr(head, "<map");
}

/* Finds the size from the first `most` bytes, or from all of them if those do not tell it. */
static bool measure(struct loader *loader, struct image_file *file, size_t most,
                    struct image *image) {
    size_t size;
    char *bytes = read_file(&loader->sources, file->path, most, &size, loader->fault);
    if (!bytes)
        return false;
    bool ok = decode_image_size(bytes, size, image, loader->fault);
    if (!ok && looks_like_map(bytes))
        file->read_map = loader->read_map_as_image;
    free(bytes);
    if (ok)
        return true;
    if (file->read_map)
        return file->read_map(loader, file->path, true, image);
    if (size == most && loader->fault->status == ISOBAKE_BAD_REQUEST)
        return measure(loader, file, SIZE_MAX, image);
    fault_prefix(loader->fault, "%s", source_name(&loader->sources, file->path));
    return blame_map(loader->fault);
}

static bool note_unusable(struct loader *loader, struct image_file *file) {
    element_blame(file->reference, loader->fault);
    file->problem = note_problem(loader, WARNING_IMAGE, file->path);
    return file->problem != NULL;
}

static int compare_files(const void *left, const void *right) {
    const struct image_file *a = left, *b = right;
    if (a->color_key != b->color_key)
        return a->color_key < b->color_key ? -1 : 1;
    return strcmp(a->path, b->path);
}

static void add_file(struct loader *loader, struct image_file *file) {
    tileset_add_image(&loader->def->tileset, &file->source);
    *(loader->last_image ? &loader->last_image->next : &loader->first_image) = file;
    loader->last_image = file;
}

/* Many tiles of a collection may be cut from one file. */
static struct image_file *find_file(struct loader *loader, const struct element *reference,
                                    const char *path, uint32_t color_key) {
    struct image_file **known = tfind(&(struct image_file){.path = path, .color_key = color_key},
                                      &loader->images, compare_files);
    if (known)
        return *known;
    struct image_file *file = malloc(sizeof *file + strlen(path) + 1);
    if (!file) {
        fail_no_memory(loader->fault);
        return NULL;
    }
    *file = (struct image_file){.source.read = read_image_file,
                                .path = file->path_bytes,
                                .root_length = strlen(loader->sources.root),
                                .color_key = color_key,
                                .loader = loader,
                                .reference = reference};
    memcpy(file->path_bytes, path, strlen(path) + 1);
    add_file(loader, file);
    if (!tsearch(file, &loader->images, compare_files)) {
        fail_no_memory(loader->fault);
        return NULL;
    }
    struct image size;
    if (!measure(loader, file, HEAD_BYTES, &size))
        return note_unusable(loader, file) ? file : NULL;
    file->source.w = size.w;
    file->source.h = size.h;
    return file;
}

static struct shared_image *read_embedded(const struct source_image *source, struct shared_set *set,
                                          struct fault *fault) {
    struct text bytes = {source->encoded->bytes, source->encoded->size};
    return decode(set, bytes, container_of(source, struct image_file, source)->color_key, fault);
}

static struct source_image *add_embedded(struct loader *loader, const struct element *reference,
                                         const struct payload *payload, uint32_t color_key) {
    struct text bytes = {(const char *)payload->bytes, payload->size};
    struct image size;
    if (!decode_image_size(bytes.bytes, bytes.size, &size, loader->fault)) {
        blame_map(loader->fault);
        return NULL;
    }
    struct image_file *file = malloc(sizeof *file);
    struct encoded_image *encoded =
        file ? encoded_image_create(loader->options->shared, bytes) : NULL;
    if (!encoded) {
        free(file);
        fail_no_memory(loader->fault);
        return NULL;
    }
    *file = (struct image_file){
        .source = {.w = size.w, .h = size.h, .read = read_embedded, .encoded = encoded},
        .color_key = color_key,
        .loader = loader,
        .reference = reference};
    add_file(loader, file);
    return &file->source;
}

static bool follow(struct loader *loader, const struct element *reference, uint32_t color_key,
                   struct source_image **image, struct problem **problem) {
    const char *name = reference->text;
    const char *base64 = strncmp(name, "data:", 5) ? NULL : strstr(name, "base64,");
    char path[PATH_MAX];
    if (reference->payload) {
        *image = add_embedded(loader, reference, reference->payload, color_key);
    } else if (base64) {
        struct payload payload = {0};
        if (payload_add_base64(&payload, text_of(strchr(base64, ',') + 1), loader->fault))
            *image = add_embedded(loader, reference, &payload, color_key);
        payload_finish(&payload);
    } else if (source_locate(&loader->sources, reference->document->path, name, path,
                             loader->fault)) {
        struct image_file *file = find_file(loader, reference, path, color_key);
        *problem = file ? file->problem : NULL;
        *image = file && !file->problem ? &file->source : NULL;
        return file != NULL;
    }
    if (!*image && !element_blame(reference, loader->fault) &&
        loader->fault->status == ISOBAKE_BAD_MAP)
        *problem = note_problem(loader, WARNING_IMAGE, NULL);
    return *image || *problem;
}

bool read_image(struct loader *loader, const struct element *owner, struct source_image **image,
                struct problem **problem) {
    const struct element *element = element_child(owner, "image"), *source = element;
    uint32_t color_key = 0;
    *image = NULL;
    *problem = NULL;
    if (!element_color(element, "trans", &color_key, loader->fault) ||
        !element_color(owner, "transparentcolor", &color_key, loader->fault))
        return false;
    if (color_key)
        color_key |= 0xff000000u;
    if (element && element->kind == ELEMENT_TAG)
        source = element_child(element, "source");
    if (source && *source->text)
        return follow(loader, source, color_key, image, problem);
    const struct element *data = element_child(element, "data");
    return !data || !data->payload || follow(loader, data, color_key, image, problem);
}

bool read_pixels(struct loader *loader, struct source_image *image, struct problem **problem) {
    *problem = NULL;
    if (image->pixels)
        return true;
    struct image_file *file = container_of(image, struct image_file, source);
    struct image pixels;
    if (!file->problem &&
        !tileset_read_image(&loader->def->tileset, image, &pixels, loader->fault) &&
        !(loader->fault->status == ISOBAKE_BAD_MAP ? note_unusable(loader, file)
                                                   : element_blame(file->reference, loader->fault)))
        return false;
    *problem = file->problem;
    return true;
}

static bool is_spare(const struct image_file *file) {
    return !file->problem && !file->source.pixels;
}

/* Reads the unused images too, if they are few. An edit that uses one later then neither needs its
 * file nor waits for it. */
bool read_spare_images(struct loader *loader) {
    size_t total = 0;
    for (struct image_file *file = loader->first_image; file; file = file->next)
        total += is_spare(file) ? (size_t)file->source.w * (size_t)file->source.h : 0;
    struct tileset *set = &loader->def->tileset;
    bool keeps =
        total <= TILED_MAX_SPARE_PIXELS && set->image_pixels + total <= TILESET_MAX_IMAGE_PIXELS;
    bool checks = loader->options->checks_every_image || loader->options->report_error;
    for (struct image_file *file = loader->first_image; file; file = file->next) {
        if (!is_spare(file) || !(keeps || checks))
            continue;
        struct image kept;
        struct shared_image *dropped =
            keeps ? NULL : file->source.read(&file->source, NULL, loader->fault);
        shared_image_unref(dropped);
        bool ok = keeps ? tileset_read_image(set, &file->source, &kept, loader->fault) : !!dropped;
        if (!ok && !note_unusable(loader, file))
            return false;
    }
    return true;
}
