#include "daemon/http/web_files.h"

#include "base/array.h"
#include "util/input_file.h"

#include <errno.h>
#include <fts.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <uv.h>

enum { MAX_FILE_BYTES = 16 << 20 };

/* Null for a file that is not meant for browsers. */
static const char *type_of(const char *name) {
    static const char *const types[][2] = {
        {".html", "text/html; charset=utf-8"},
        {".css", "text/css; charset=utf-8"},
        {".js", "text/javascript; charset=utf-8"},
        {".mjs", "text/javascript; charset=utf-8"},
        {".svg", "image/svg+xml"},
        {".png", "image/png"},
    };
    const char *extension = strrchr(name, '.');
    for (size_t i = 0; extension && name[0] != '.' && i < COUNT_OF(types); i++)
        if (!strcmp(extension, types[i][0]))
            return types[i][1];
    return NULL;
}

static bool add_file(struct web_files *files, const char *source, const char *path,
                     const char *type, struct fault *fault) {
    char *bytes, *kept_path = strdup(path);
    size_t size;
    if (!kept_path || !ARRAY_RESERVE(files->items, files->capacity, files->count + 1)) {
        free(kept_path);
        return fail_no_memory(fault);
    }
    if (!input_file_read(source, MAX_FILE_BYTES, &bytes, &size, fault)) {
        free(kept_path);
        return false;
    }
    files->items[files->count++] =
        (struct web_file){kept_path, type, {(uint8_t *)bytes, size, .references = 1}};
    return true;
}

/* The folder itself may be a link, as it is in a build tree. Links inside it are not followed. */
static bool add_folder(struct web_files *files, const char *root, const char *name,
                       const char *prefix, struct fault *fault) {
    char folder[PATH_MAX + NAME_MAX], path[PATH_MAX];
    snprintf(folder, sizeof folder, "%s/%s", root, name);
    FTS *walk =
        fts_open((char *[]){folder, NULL}, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL);
    if (!walk)
        return FAIL(fault, ISOBAKE_IO_ERROR, "%s: %s", folder, strerror(errno));
    bool ok = true;
    for (FTSENT *entry; ok && (entry = fts_read(walk));) {
        const char *type = entry->fts_info == FTS_F ? type_of(entry->fts_name) : NULL;
        snprintf(path, sizeof path, "%s%s", prefix, entry->fts_path + strlen(folder));
        ok = !type || add_file(files, entry->fts_path, path, type, fault);
    }
    fts_close(walk);
    return ok;
}

static bool find_root(char root[PATH_MAX]) {
    static const char *const places[] = {WEB_FOLDER_BUILT, WEB_FOLDER_INSTALLED};
    size_t size = PATH_MAX;
    char *slash = uv_exepath(root, &size) == 0 ? strrchr(root, '/') : NULL;
    for (size_t i = 0; slash && i < COUNT_OF(places); i++) {
        snprintf(slash, PATH_MAX - (size_t)(slash - root), "/%s", places[i]);
        if (access(root, R_OK) == 0)
            return true;
    }
    return false;
}

bool web_files_load(struct web_files *files, struct fault *fault) {
    char root[PATH_MAX];
    return !find_root(root) || (add_folder(files, root, "viewer", "", fault) &&
                                add_folder(files, root, "src", "/src", fault) &&
                                add_folder(files, root, "msgpack", "/msgpack", fault));
}

void web_files_finish(struct web_files *files) {
    for (size_t i = 0; i < files->count; i++) {
        free(files->items[i].path);
        free(files->items[i].contents.bytes);
    }
    free(files->items);
}

struct web_file *web_files_find(const struct web_files *files, struct text path) {
    for (size_t i = 0; i < files->count; i++)
        if (text_is(path, files->items[i].path))
            return &files->items[i];
    return NULL;
}
