/* The state of one export, and the writers of a map's parts. */
#pragma once

#include "engine/export/export.h"
#include "engine/export/markup.h"

struct exporter {
    const struct map *map;
    const struct export_options *options;
    struct markup out; /* its `failed` and `fault` are those of the whole export */
    struct exported_files *files;
    void *image_names; /* a search tree of the names of the images in `files` */
    size_t image_pixels;

    /* The image that was read last, if the map did not have its pixels at hand. */
    const struct source_image *source;
    struct shared_image *source_pixels;
};

/* A safe name for a map's file. Different maps get different names. */
void name_map_file(struct text map, const char *extension, char name[EXPORT_NAME_BYTES]);

/* Adds a PNG file, whose name starts with `owner`'s, and refers to it from the open element. In XML
 * the reference is a child element. */
void write_image(struct exporter *exporter, const char *owner, const struct image *image);

/* The same for a rectangle of an image that may not have been read yet. */
void write_source_image(struct exporter *exporter, const char *owner,
                        const struct source_image *source, struct box part);

/* Refers to a file that the export does not have. */
void write_missing_image(struct markup *out);

/* Frees what the image writers keep. */
void finish_images(struct exporter *exporter);

void write_properties(struct markup *out, const struct properties *properties);
void write_objects(struct exporter *exporter, struct map_object *const *objects, size_t count);
void write_tilesets(struct exporter *exporter);

void write_layer_data(struct exporter *exporter, size_t layer);
