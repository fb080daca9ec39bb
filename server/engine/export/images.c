/* Images are named by their pixels, so several saves can share a folder and none spoils another. */
#include "engine/export/exporter.h"

#include "base/array.h"
#include "engine/codecs/encode.h"

#include <ctype.h>
#include <inttypes.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <xxhash.h>

enum { MAX_IMAGE_PIXELS = BUDGET(30) /* of all images, since each takes time to compress */ };

enum { FILE_STEM_BYTES = 48 };

/* Turns any text into the start of a safe file name. */
static void make_file_stem(struct text name, char stem[FILE_STEM_BYTES]) {
    size_t size = 0;
    for (; size < name.size && size < FILE_STEM_BYTES - 1; size++) {
        char c = name.bytes[size];
        stem[size] = (isascii(c) && isalnum(c)) || (size && c == '-') ? c : '_';
    }
    if (!size)
        stem[size++] = '_';
    stem[size] = '\0';
}

void name_map_file(struct text map, const char *extension, char name[EXPORT_NAME_BYTES]) {
    char stem[FILE_STEM_BYTES];
    make_file_stem(map, stem);
    if (text_is(map, stem))
        snprintf(name, EXPORT_NAME_BYTES, "%s.%s", stem, extension);
    else
        snprintf(name, EXPORT_NAME_BYTES, "%s-%08" PRIx32 ".%s", stem,
                 (uint32_t)XXH3_64bits(map.bytes, map.size), extension);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(a, b);
}

static void name_image(const char *owner, const struct image *image, char name[EXPORT_NAME_BYTES]) {
    uint64_t hash = (uint64_t)image->w;
    for (int32_t y = 0; y < image->h; y++)
        hash = XXH3_64bits_withSeed(image_row(image, y), (size_t)image->w * sizeof(uint32_t), hash);
    char stem[FILE_STEM_BYTES];
    make_file_stem(text_of(owner && *owner ? owner : "image"), stem);
    snprintf(name, EXPORT_NAME_BYTES, "%s-%016" PRIx64 ".png", stem, hash);
}

static bool remember_name(struct exporter *exporter, const char *name) {
    char *copy = strdup(name);
    if (copy && tsearch(copy, &exporter->image_names, compare_names))
        return true;
    free(copy);
    return false;
}

/* Images count against the export's limit on bytes, and the map's file gets the rest. */
static bool add_image(struct exporter *exporter, const struct image *image, const char *name) {
    struct exported_files *files = exporter->files;
    struct markup *out = &exporter->out;
    if (tfind(name, &exporter->image_names, compare_names))
        return true;
    if (!ARRAY_RESERVE(files->items, files->capacity, files->count + 1) ||
        !remember_name(exporter, name))
        return fail_no_memory(out->fault);
    struct exported_file *file = &files->items[files->count++];
    memcpy(file->name, name, EXPORT_NAME_BYTES);
    if (!encode_image(image, FORMAT_PNG, 0, &file->bytes, &file->size, out->fault))
        return false;
    size_t bytes = sizeof *file + file->size;
    if (out->size + bytes > out->max_size)
        return FAIL(out->fault, ISOBAKE_TOO_LARGE, "the files would be over %zu MiB",
                    exporter->options->max_bytes >> 20);
    out->max_size -= bytes;
    return true;
}

static void write_reference(struct markup *out, const char *name, const struct image *image) {
    if (!out->json)
        markup_open(out, "image");
    markup_string(out, out->json ? "image" : "source", name);
    if (image) {
        markup_int(out, out->json ? "imagewidth" : "width", image->w);
        markup_int(out, out->json ? "imageheight" : "height", image->h);
    }
    if (!out->json)
        markup_close(out);
}

void write_missing_image(struct markup *out) {
    write_reference(out, "missing.png", NULL);
}

void write_image(struct exporter *exporter, const char *owner, const struct image *image) {
    struct markup *out = &exporter->out;
    exporter->image_pixels += budget_pixels(image->w, image->h);
    if (!out->failed && exporter->image_pixels > MAX_IMAGE_PIXELS)
        out->failed = !FAIL(out->fault, ISOBAKE_TOO_LARGE, "its images have more than %d pixels",
                            MAX_IMAGE_PIXELS);
    if (out->failed)
        return;
    char name[EXPORT_NAME_BYTES] = "";
    name_image(owner, image, name);
    out->failed = !add_image(exporter, image, name);
    write_reference(out, name, image);
}

/* Saving must not make the map hold art that it does not use. Null on failure. */
static const struct image *pixels_of(struct exporter *exporter, const struct source_image *source) {
    const struct shared_image *at_hand = source->pixels;
    if (at_hand)
        return &at_hand->image;
    if (source != exporter->source) {
        shared_image_unref(exporter->source_pixels);
        exporter->source = source;
        exporter->source_pixels =
            source->read(source, exporter->map->def->tileset.shared, exporter->out.fault);
        exporter->image_pixels +=
            (size_t)source->w * (size_t)source->h / 4; /* decoding is faster than encoding */
    }
    return exporter->source_pixels ? &exporter->source_pixels->image : NULL;
}

void write_source_image(struct exporter *exporter, const char *owner,
                        const struct source_image *source, struct box part) {
    const struct image *whole = exporter->out.failed ? NULL : pixels_of(exporter, source);
    exporter->out.failed = !whole;
    if (!whole)
        return;
    struct image image = image_crop(whole, (int32_t)part.x0, (int32_t)part.y0,
                                    (int32_t)(part.x1 - part.x0), (int32_t)(part.y1 - part.y0));
    write_image(exporter, owner, &image);
}

void finish_images(struct exporter *exporter) {
    tdestroy(exporter->image_names, free);
    shared_image_unref(exporter->source_pixels);
}
