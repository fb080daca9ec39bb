/* Saves a map as Tiled's files, in memory. Any thread. */
#pragma once

#include "engine/map/draw_params.h"
#include "util/budget.h"

enum { EXPORT_MAX_BYTES = BUDGET(30), EXPORT_NAME_BYTES = 72 };

struct exported_file {
    char name[EXPORT_NAME_BYTES]; /* of letters, digits, "-", "_" and one "." */
    uint8_t *bytes;
    size_t size;
};

/* The map first, and then its images. Zero is an empty list. */
struct exported_files {
    struct exported_file *items;
    size_t count, capacity;
};

struct export_options {
    struct text name; /* of the map */
    bool is_json;
    size_t max_bytes;               /* of all the files */
    struct layer_set sorted_layers; /* to give the property `sorted` */
};

/* Fails with `bad_request` for what Tiled's files cannot hold. Finish `files` even on failure. */
bool export_map(const struct map *map, const struct export_options *options,
                struct exported_files *files, struct fault *fault);
void exported_files_finish(struct exported_files *files);
