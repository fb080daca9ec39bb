#include "cli/connection.h"

#include <isobake/export.h>

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

struct save_options {
    struct connection connection;
    const char *output, *map;
    isobake_map_format format;
};

static bool choose_format(const char *path, isobake_map_format *format) {
    const char *extension = strrchr(path, '.');
    if (!extension)
        return false;
    *format = strcasecmp(extension, ".tmx") ? ISOBAKE_TMJ : ISOBAKE_TMX;
    return *format == ISOBAKE_TMX || !strcasecmp(extension, ".tmj") ||
           !strcasecmp(extension, ".json");
}

/* Nothing refers to the map's own file, so it can take any name. */
static bool save(const isobake_files *files, const char *path, struct fault *fault) {
    const char *slash = strrchr(path, '/');
    char folder[PATH_MAX] = ".";
    if (slash && snprintf(folder, sizeof folder, "%.*s", (int)(slash + 1 - path), path) >= PATH_MAX)
        return FAIL(fault, ISOBAKE_IO_ERROR, "the name of the folder is too long");
    isobake_file map = *files->first;
    map.name = slash ? slash + 1 : path;
    isobake_error error;
    isobake_status status =
        isobake_write_files(&(isobake_files){&map, files->count}, folder, &error);
    return status == ISOBAKE_OK || FAIL(fault, status, "%s", error.message);
}

static bool fetch_and_save(const struct save_options *options, isobake_client *client,
                           struct fault *fault) {
    char name[MAX_NAME_BYTES + 1];
    isobake_map_info info;
    const isobake_files *files = NULL;
    bool ok =
        choose_map(client, options->map, name, &info, fault) &&
        succeeded(client, isobake_export_map(client, name, options->format, &files, NULL), fault) &&
        save(files, options->output, fault);
    isobake_free(files);
    return ok;
}

static int run(int argc, char **argv) {
    struct save_options options = {0};
    const struct flag flags[] = {
        {"output", 'o', "FILE", "The .tmx or .tmj file to write; its images go beside it",
         .string = &options.output},
        {"map", 0, "NAME", "The map (default: the daemon's first)", .string = &options.map},
        CONNECTION_FLAGS(options.connection),
        {0},
    };
    int status;
    struct fault fault;
    if (!command_parse(&export_command, flags, argc, argv, NULL, &status))
        return status;
    if (!options.output || !choose_format(options.output, &options.format))
        return command_misused(&export_command, "name a .tmx or .tmj file to write with -o");
    isobake_client *client = connection_open(&options.connection, (isobake_options){0}, &fault);
    bool ok = client && fetch_and_save(&options, client, &fault);
    isobake_client_destroy(client);
    return ok ? EXIT_SUCCESS : command_failed(&fault);
}

const struct command export_command = {
    "export", "-o FILE [OPTION]...", "Save a daemon's map, edits included, as a Tiled file.", run};
