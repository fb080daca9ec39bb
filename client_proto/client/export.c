/* `export_map`, and writing its files. */
#include <isobake/export.h>

#include "client/request.h"
#include "client/result.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* A daemon must not be able to have a game write anywhere but in the folder that it chose. */
static bool check_name(const char *name, struct fault *fault) {
    for (const char *part = name ? name : "";;) {
        size_t size = strcspn(part, "/");
        if (size <= 2 && strspn(part, ".") == size)
            return FAIL(fault, ISOBAKE_BAD_REQUEST, "'%.80s' is no path inside a folder",
                        name ? name : "");
        if (!part[size])
            return true;
        part += size + 1;
    }
}

static void fill_file(struct result *result, const wire_value *map, void *member) {
    isobake_file *file = member;
    file->name = result_string(result, map, "name");
    file->bytes = result_as_bytes(result, wire_find(map, "bytes"), "bytes");
    if (!result->failed)
        result_check(result, check_name(file->name, result->fault));
}

static void fill_files(struct result *result, const wire_value *body, void *root) {
    isobake_files *files = root;
    struct wire_list list = result_list(result, body, "files");
    if (!result->failed && !list.count)
        result_check(result, FAIL(result->fault, ISOBAKE_BAD_REQUEST, "files is empty"));
    files->first = result_linked_list(result, list, sizeof(isobake_file), fill_file);
    files->count = list.count;
}

static bool read_files(isobake_client *client, struct reply *reply, void *result,
                       struct fault *fault) {
    (void)client;
    return result_build(reply, sizeof(isobake_files), fill_files, result, fault);
}

isobake_status isobake_export_map(isobake_client *client, const char *map,
                                  isobake_map_format format, const isobake_files **files,
                                  isobake_ticket *ticket) {
    if (format != ISOBAKE_TMX && format != ISOBAKE_TMJ) {
        fault_set(&client->fault, ISOBAKE_BAD_REQUEST, "%d is no format of maps", (int)format);
        return ISOBAKE_BAD_REQUEST;
    }
    struct wire_writer *out = request_begin(client, "export_map");
    request_put_string(out, "map", map);
    wire_put_string(out, "format", format == ISOBAKE_TMX ? "tmx" : "tmj");
    return request_submit(client, (struct request_options){.read = read_files, .result = files},
                          ticket);
}

/* Writing */

struct file_paths {
    char final[PATH_MAX], partial[PATH_MAX];
};

static bool find_paths(struct file_paths *paths, const char *folder, const isobake_file *file,
                       struct fault *fault) {
    if (!check_name(file->name, fault))
        return false;
    snprintf(paths->final, PATH_MAX, "%s/%s", folder, file->name);
    return snprintf(paths->partial, PATH_MAX, "%s/%s.%d.part", folder, file->name, (int)getpid()) <
               PATH_MAX ||
           FAIL(fault, ISOBAKE_TOO_LARGE, "the path of %.80s is too long", file->name);
}

static bool make_parents(char *path, struct fault *fault) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(path, 0777) != 0 && errno != EEXIST)
            return FAIL(fault, ISOBAKE_IO_ERROR, "cannot make the folder %s: %m", path);
        *slash = '/';
    }
    return true;
}

static bool write_partial(const char *folder, const isobake_file *file, struct fault *fault) {
    struct file_paths paths;
    if (!find_paths(&paths, folder, file, fault) || !make_parents(paths.final, fault))
        return false;
    unlink(paths.partial);
    FILE *stream = fopen(paths.partial, "wxe");
    bool ok = stream &&
              (!file->bytes.size || fwrite(file->bytes.data, file->bytes.size, 1, stream) == 1) &&
              fflush(stream) == 0 && fsync(fileno(stream)) == 0;
    if (!ok)
        fault_set(fault, ISOBAKE_IO_ERROR, "cannot write %s: %m", paths.final);
    if (stream)
        fclose(stream);
    return ok;
}

static bool put_in_place(const char *folder, const isobake_file *file, struct fault *fault) {
    struct file_paths paths;
    return find_paths(&paths, folder, file, fault) &&
           (rename(paths.partial, paths.final) == 0 ||
            FAIL(fault, ISOBAKE_IO_ERROR, "cannot write %s: %m", paths.final));
}

static bool write_files(const isobake_file *map, const char *folder, struct fault *fault) {
    bool ok = true;
    for (const isobake_file *file = map; ok && file; file = file->next)
        ok = write_partial(folder, file, fault);
    for (const isobake_file *file = map->next; ok && file; file = file->next)
        ok = put_in_place(folder, file, fault);
    if (ok && put_in_place(folder, map, fault))
        return true;
    struct file_paths paths;
    struct fault ignored;
    for (const isobake_file *file = map; file; file = file->next)
        if (find_paths(&paths, folder, file, &ignored))
            unlink(paths.partial);
    return false;
}

isobake_status isobake_write_files(const isobake_files *files, const char *folder,
                                   isobake_error *error) {
    struct fault fault = {0};
    if (files && files->first && folder && *folder)
        write_files(files->first, folder, &fault);
    else
        fault_set(&fault, ISOBAKE_BAD_REQUEST, "there are no files, or no folder");
    if (error) {
        error->status = fault.status;
        snprintf(error->message, sizeof error->message, "%s", fault.message);
    }
    return fault.status;
}
