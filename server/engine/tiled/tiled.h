/* Loads the maps of the Tiled editor, as XML or JSON, with their tilesets, templates and images. */
#pragma once

#include "engine/map/map.h"
#include "engine/tiled/file_list.h"

struct document;

/* Zero is the default for each. */
struct tiled_options {
    /* No file outside this folder is read, whatever links and ".." say. A relative path to the map
     * starts here, and messages name files from here. */
    const char *root;
    /* Gains the path of every file that was read or looked for, even if the load fails. */
    struct file_list *files;
    /* Called once for each kind of thing that is read but not drawn. */
    void (*warn)(void *context, const char *message);
    void *context;
};

/* A sealed map, or null with `bad_map`, `too_large` or `no_memory`. `options` may be null. It reads
 * only regular files, so it never waits on a pipe or a device. Any thread. */
struct map *tiled_load(const char *path, const struct tiled_options *options, struct fault *fault);

/* A map whose documents were built in memory, with the names of Tiled's JSON. Each entry of its
 * "tilesets" has as its "source" the index of one of `tilesets`. */
struct map_documents {
    const struct document *map;
    const struct document *const *tilesets;
};

/* As tiled_load(), but it reads no file, and fails with `bad_request` in place of `bad_map`. It
 * uses up the map's layer data, and leaves the tilesets as they are. */
struct map *tiled_load_documents(const struct map_documents *documents,
                                 const struct tiled_options *options, struct fault *fault);

/* A `warn` that writes to the log. */
void tiled_log_warning(void *context, const char *message);
