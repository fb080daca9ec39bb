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
    /* For a reload: the files of the map that is being served. One that was usable then and is
     * broken now is an error, needed or not, since it may be half written. */
    const struct file_list *served_files;
    /* Draws a marker in place of art that is missing or unusable. */
    bool allows_missing;
    /* Where equal images and art are held once for all maps. */
    struct shared_set *shared;
    /* The load stops with `too_large` once the cells alone, or tile objects' art, take more. */
    size_t max_bytes;
    bool checks_every_image; /* decodes even the unused images that it does not keep */
    /* Called for each warning that the map keeps. */
    void (*warn)(void *context, const char *message);
    /* Turns the load into a check: it reads every image, gives `warn` every warning, and carries on
     * after each error that it can, which it reports here. The map is then of no use. */
    void (*report_error)(void *context, const char *message);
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

/* Bytes that the cells of such a map are sure to take, found much faster than it is loaded. */
size_t tiled_least_bytes(const struct map_documents *documents);

/* A function for the option `warn` that writes to the log. */
void tiled_log_warning(void *context, const char *message);
