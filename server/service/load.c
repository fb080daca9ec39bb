#include "service/load.h"

#include "base/log.h"
#include "formats/tiled.h"
#include "map/demo.h"
#include "service/change.h"
#include "service/operations.h"

#include <limits.h>
#include <malloc.h>
#include <stdio.h>
#include <unistd.h>

static void log_map_warning(void *context, const char *message) {
    (void)context;
    log_warning("%s", message);
}

static struct text stem_of(const char *path) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    const char *dot = strrchr(name, '.');
    return (struct text){name, dot && dot != name ? (size_t)(dot - name) : strlen(name)};
}

bool load_at_start(struct service *service, const char *path, struct fault *fault) {
    struct text name = stem_of(path);
    if (atlas_find(&service->atlas, name))
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "%s: another map is already named '%.*s'", path,
                    TEXT_ARG(name));
    bool built_in = !strcmp(path, DEMO_MAP_NAME) && access(path, F_OK) != 0;
    struct map *map = built_in
                          ? demo_map_create(fault)
                          : tiled_load(path, &(struct tiled_options){.warn = log_map_warning}, fault);
    bool served = map && atlas_put(&service->atlas, name, map, fault);
    map_unref(map);
    malloc_trim(0);
    return served;
}

static struct map *build_from_file(struct call *call) {
    struct text file;
    char path[PATH_MAX];
    if (!wire_as_text(wire_find(call->request, "file"), "file", &file, &call->fault))
        return NULL;
    if (!file.size || file.size >= sizeof path || memchr(file.bytes, '\0', file.size) ||
        file.bytes[0] == '/') {
        fault_set(&call->fault, ISOBAKE_BAD_REQUEST,
                  "file must be a path inside the --maps folder, relative to it");
        return NULL;
    }
    snprintf(path, sizeof path, "%.*s", (int)file.size, file.bytes);
    struct tiled_options options = {.root = call->service->options.maps_folder,
                                    .warn = log_map_warning};
    return tiled_load(path, &options, &call->fault);
}

bool op_load_map(struct call *call) {
    if (!call->service->options.maps_folder)
        return FAIL(&call->fault, ISOBAKE_BAD_REQUEST,
                    "file cannot be loaded: the daemon was started without --maps");
    return change_replace(call, build_from_file);
}
