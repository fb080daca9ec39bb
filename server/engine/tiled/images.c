#include "engine/tiled/loader.h"

#include "engine/codecs/decode.h"
#include "geometry/box.h"

#include <search.h>
#include <stdlib.h>
#include <unistd.h>

struct shared_image {
    const char *path;
    uint32_t key; /* the colour that stands for transparent; 0 for none */
    struct image image;
    char path_bytes[];
};

static bool decode(struct loader *loader, const void *bytes, size_t size, uint32_t key,
                   struct image *image) {
    size_t allowed = (size_t)min64(IMAGE_MAX_PIXELS, TILED_MAX_PIXELS - (int64_t)loader->pixels);
    if (!decode_image(bytes, size, allowed, image, loader->fault)) {
        if (loader->fault->status == ISOBAKE_BAD_REQUEST)
            loader->fault->status = ISOBAKE_BAD_MAP;
        return false;
    }
    size_t count = (size_t)image->w * (size_t)image->h;
    for (size_t i = 0; key && i < count; i++)
        if (image->pixels[i] == key)
            image->pixels[i] = 0;
    loader->pixels += count;
    return tileset_adopt_image(&loader->def->tileset, *image, loader->fault);
}

static bool decode_file(struct loader *loader, int descriptor, size_t size, uint32_t key,
                        struct image *image) {
    if (size > TILED_MAX_FILE_BYTES)
        return FAIL(loader->fault, ISOBAKE_TOO_LARGE, "the file is larger than %d MiB",
                    TILED_MAX_FILE_BYTES >> 20);
    uint8_t *bytes = malloc(size + 1);
    if (!bytes)
        return fail_no_memory(loader->fault);
    bool ok = source_read(descriptor, bytes, size, &size, loader->fault) &&
              decode(loader, bytes, size, key, image);
    free(bytes);
    return ok;
}

static bool load_file(struct loader *loader, const char *path, uint32_t key, struct image *image) {
    int descriptor;
    size_t size;
    if (!source_open(&loader->sources, path, &descriptor, &size, loader->fault))
        return false;
    bool ok = decode_file(loader, descriptor, size, key, image);
    close(descriptor);
    if (!ok)
        fault_prefix(loader->fault, "%s", source_name(&loader->sources, path));
    return ok;
}

static int compare_images(const void *left, const void *right) {
    const struct shared_image *a = left, *b = right;
    return a->key == b->key ? strcmp(a->path, b->path) : a->key < b->key ? -1 : 1;
}

/* Many tiles of a collection may be cut from one file. */
static bool share_file(struct loader *loader, const char *path, uint32_t key, struct image *image) {
    struct shared_image **known =
        tfind(&(struct shared_image){.path = path, .key = key}, &loader->images, compare_images);
    if (known) {
        *image = (*known)->image;
        return true;
    }
    if (!load_file(loader, path, key, image))
        return false;
    struct shared_image *shared = malloc(sizeof *shared + strlen(path) + 1);
    if (!shared)
        return fail_no_memory(loader->fault);
    *shared = (struct shared_image){shared->path_bytes, key, *image};
    memcpy(shared->path_bytes, path, strlen(path) + 1);
    if (tsearch(shared, &loader->images, compare_images))
        return true;
    free(shared);
    return fail_no_memory(loader->fault);
}

static bool load_source(struct loader *loader, const struct element *source, uint32_t key,
                        struct image *image) {
    const char *base64 = strncmp(source->text, "data:", 5) ? NULL : strstr(source->text, "base64,");
    if (base64) {
        struct payload payload = {0};
        bool ok = payload_add_base64(&payload, text_of(strchr(base64, ',') + 1), loader->fault) &&
                  decode(loader, payload.bytes, payload.size, key, image);
        payload_finish(&payload);
        return ok;
    }
    char path[PATH_MAX];
    return source_locate(&loader->sources, source->document->path, source->text, path,
                         loader->fault) &&
           share_file(loader, path, key, image);
}

bool read_image(struct loader *loader, const struct element *owner, struct image *image) {
    const struct element *element = element_child(owner, "image"), *source = element;
    uint32_t key = 0;
    *image = (struct image){0};
    if (!element_color(element, "trans", &key, loader->fault) ||
        !element_color(owner, "transparentcolor", &key, loader->fault))
        return false;
    if (key)
        key |= 0xff000000u;
    if (element && element->kind == ELEMENT_TAG)
        source = element_child(element, "source");
    if (source && *source->text)
        return load_source(loader, source, key, image) || element_blame(source, loader->fault);
    const struct element *data = element_child(element, "data");
    return !data || !data->payload ||
           decode(loader, data->payload->bytes, data->payload->size, key, image) ||
           element_blame(data, loader->fault);
}
